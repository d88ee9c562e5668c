package instsimplify

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/internal/testing/irgen"
)

var programs = flag.Uint64("programs", 800, "random programs to try")

func TestFiles(t *testing.T) { passtest.Run(t, Pass, "testdata") }

func TestRandomPrograms(t *testing.T) {
	var compared uint64
	for seed := range *programs {
		program := irgen.NewExpr(seed)
		out := passtest.Check(t, passtest.Case{IR: program.IR, Calls: program.Calls()}, Pass)
		if compared += uint64(out.Compared); out.After > out.Before {
			t.Fatalf("seed %d: %d instructions became %d", seed, out.Before, out.After)
		}
	}
	if compared < 3**programs {
		t.Errorf("only %d calls were compared", compared)
	}
}

func TestFoldingFloatsAgreesWithRunning(t *testing.T) {
	numbers := []string{
		"0.0", "-0.0", "1.0", "-2.5", "16777216.0", "0x3FB99999A0000000", "0x47EFFFFFE0000000", "0x3810000000000000",
		"0x7FF0000000000000", "0x7FF8000000000000",
	}
	for _, typ := range []string{"float", "double"} {
		var module strings.Builder
		var calls []string
		add := func(result, format string, args ...any) {
			fmt.Fprintf(&module, "define %[1]s @f%[2]d() {\n  %%r = %[3]s\n  ret %[1]s %%r\n}\n", result, len(calls), fmt.Sprintf(format, args...))
			calls = append(calls, fmt.Sprintf("@f%d()", len(calls)))
		}
		for _, x := range numbers {
			for _, y := range numbers {
				for _, op := range []string{"fadd", "fsub", "fmul", "fdiv", "frem"} {
					add(typ, "%s %s %s, %s", op, typ, x, y)
				}
				for _, pred := range []string{"oeq", "olt", "uge", "one", "uno"} {
					add("i1", "fcmp %s %s %s, %s", pred, typ, x, y)
				}
			}
			add(typ, "fneg %s %s", typ, x)
			add("i32", "fptosi %s %s to i32", typ, x)
			add("i8", "fptoui %s %s to i8", typ, x)
		}
		for _, n := range []string{"-1", "16777217", "9007199791611905", "-9223372036854775808"} {
			add(typ, "sitofp i64 %s to %s", n, typ)
			add(typ, "uitofp i64 %s to %s", n, typ)
		}
		out := passtest.Check(t, passtest.Case{IR: module.String(), Calls: calls}, Pass)
		if left := strings.Count(out.IR, "%r = "); out.Compared != len(calls) || left > len(calls)/4 {
			t.Errorf("%s: of %d operations, %d were compared and %d are left", typ, len(calls), out.Compared, left)
		}
	}
}
