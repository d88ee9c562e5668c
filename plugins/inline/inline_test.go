package inline_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/plugins/globaldce"
	"github.com/llpass/llpass/plugins/inline"
	"github.com/llpass/llpass/plugins/mem2reg"
)

func TestFiles(t *testing.T) { passtest.Run(t, inline.Pass, "testdata") }

// writeFunc writes a function of random branches, loops, slots and calls, of earlier functions and of one that may throw.
func writeFunc(out *strings.Builder, random *rand.Rand, n int) {
	linkage := []string{"", "internal ", "linkonce_odr "}[random.IntN(3)]
	fmt.Fprintf(out, "define %si8 @f%d(i8 %%x, i8 %%y, ptr byval(i8) %%p) personality ptr @__gxx_personality_v0 {\n", linkage, n)
	out.WriteString("entry:\n %acc = alloca i8\n %fuel = alloca i8\n store i8 %x, ptr %acc\n store i8 3, ptr %fuel\n br label %b0\n")
	blocks := 1 + random.IntN(5)
	for b := range blocks {
		operand := func() string {
			return []string{"%x", "%y", fmt.Sprint("%a", b), "0", "1", "-1", "-128", "127"}[random.IntN(8)]
		}
		fmt.Fprintf(out, "b%d:\n %%a%[1]d = load i8, ptr %%acc\n", b)
		call := fmt.Sprintf("i8 @outside(i8 %s)", operand())
		if n > 0 && random.IntN(3) > 0 {
			call = fmt.Sprintf("i8 @f%d(i8 %s, i8 %s, ptr byval(i8) %%p)", random.IntN(n), operand(), operand())
		}
		switch random.IntN(4) {
		case 0:
			fmt.Fprintf(out, " %%v%d = call %s\n", b, call)
		case 1:
			fmt.Fprintf(out, " %%v%d = invoke %s to label %%c%[1]d unwind label %%pad\nc%[1]d:\n", b, call)
		case 2:
			fmt.Fprintf(out, " %%v%d = load i8, ptr %%p\n store i8 %s, ptr %%p\n", b, operand())
		default:
			fmt.Fprintf(out, " %%v%d = %s i8 %s, %s\n", b, []string{"add", "mul", "xor", "sub"}[random.IntN(4)], operand(), operand())
		}
		fmt.Fprintf(out, " %%s%d = add i8 %%a%[1]d, %%v%[1]d\n store i8 %%s%[1]d, ptr %%acc\n", b)
		later := b + 1 + random.IntN(blocks-b)
		switch random.IntN(6) {
		case 0:
			fmt.Fprintf(out, " ret i8 %s\n", operand())
		case 1:
			fmt.Fprintf(out, " %%f%d = load i8, ptr %%fuel\n %%g%[1]d = sub i8 %%f%[1]d, 1\n store i8 %%g%[1]d, ptr %%fuel\n", b)
			fmt.Fprintf(out, " %%t%d = icmp sgt i8 %%g%[1]d, 0\n br i1 %%t%[1]d, label %%b%d, label %%b%d\n", b, random.IntN(b+1), later)
		case 2:
			fmt.Fprintf(out, " switch i8 %s, label %%b%d [i8 0, label %%b%d i8 -1, label %%b%[3]d]\n", operand(), b+1, later)
		default:
			fmt.Fprintf(out, " %%t%d = icmp slt i8 %s, %s\n br i1 %%t%[1]d, label %%b%[4]d, label %%b%d\n", b, operand(), operand(), b+1, later)
		}
	}
	fmt.Fprintf(out, "b%d:\n %%r = load i8, ptr %%acc\n ret i8 %%r\npad:\n", blocks)
	if random.IntN(2) == 0 {
		fmt.Fprintf(out, " %%e = landingpad { ptr, i32 } catch ptr null\n br label %%b%d\n}\n", blocks)
	} else {
		out.WriteString(" %e = landingpad { ptr, i32 } cleanup\n %h = load i8, ptr %acc\n call void @tidy(i8 %h)\n resume { ptr, i32 } %e\n}\n")
	}
}

func TestRandomCallTreesKeepTheirBehaviour(t *testing.T) {
	compared := 0
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		var text strings.Builder
		text.WriteString("@cell = global i8 5\ndeclare i8 @outside(i8)\ndeclare void @tidy(i8) nounwind\ndeclare i32 @__gxx_personality_v0(...)\n")
		const funcs = 4
		for n := range funcs {
			writeFunc(&text, random, n)
		}
		fmt.Fprintf(&text, "define i8 @top(i8 %%x, i8 %%y) {\n %%r = call i8 @f%d(i8 %%x, i8 %%y, ptr byval(i8) @cell)\n ret i8 %%r\n}\n", funcs-1)
		c := passtest.Case{IR: text.String(), Options: "threshold=1000"}
		for i, x := range []int{0, 1, -1, 127, -128, 5} {
			// From this seed on, @outside may throw.
			c.Calls = append(c.Calls, fmt.Sprintf("@top(i8 %d, i8 %d) with seed %d", x, random.IntN(3)-1, 1_000_000+i))
		}
		compared += passtest.Check(t, c, mem2reg.Pass, inline.Pass).Compared
	}
	if compared < 1000 {
		t.Errorf("only %d calls were compared", compared)
	}
}

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, out)
	}
	return string(out)
}

func TestAProgramWithDebugInformation(t *testing.T) {
	for _, release := range []int{14, 22} {
		t.Run(fmt.Sprint(release), func(t *testing.T) {
			clang, opt := testenv.LLVM(t, "clang++", release), testenv.LLVM(t, "opt", release)
			before := output(t, clang, "-w", "-g", "-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-", "testdata/program.cpp")
			after := passtest.Check(t, passtest.Case{IR: before}, mem2reg.Pass, inline.Pass, globaldce.Pass).IR
			if strings.Count(after, "\ndefine ") > 3 || !strings.Contains(after, "inlinedAt: ") {
				t.Errorf("more is left than main and what it calls when it unwinds:\n%s", after)
			}
			file, program := filepath.Join(t.TempDir(), "after.ll"), filepath.Join(t.TempDir(), "program")
			if err := os.WriteFile(file, []byte(after), 0o666); err != nil {
				t.Fatal(err)
			}
			if said := output(t, opt, "-passes=verify", "-disable-output", file); said != "" {
				t.Errorf("opt says:\n%s", said)
			}
			output(t, clang, "-w", "-O2", "-o", program, file)
			if got, want := output(t, program), "~1 ~1 0 ~2 caught2 ~3 ~1 2 7 7 81 16\n"; got != want {
				t.Errorf("the program prints %q, want %q", got, want)
			}
		})
	}
}
