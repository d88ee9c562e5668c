package passtest

import (
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
)

var (
	limit  = pass.Int("limit", 63, "the widest shift to make")
	signed = pass.Bool("signed", false, "wrongly shift signed divisions too")
	fault  = pass.String("fault", "", "what else to do wrong")
)

var shift = &pass.Pass{Name: "shift", Options: []pass.Option{limit, signed, fault}, Func: func(c *pass.Context, f *ir.Func) error {
	switch fault.Get(c) {
	case "panic":
		panic("oops")
	case "invalid":
		f.Entry().Terminator().Remove()
	case "print":
		c.Printf("saw %s\n", f.Name())
		c.Analysis(nil, "looked at it")
	}
	for v := range f.Instrs() {
		if v.Op() != ir.UDiv && (v.Op() != ir.SDiv || !signed.Get(c)) {
			continue
		}
		n, _ := v.Arg(1).Uint64()
		if bits.TrailingZeros64(n) > limit.Get(c) {
			c.Missed(v, "the shift is too wide")
			continue
		}
		c.Applied(v, "division by %d became a shift", n)
		v.Replace(ir.Before(v).LShr(v.Arg(0), ir.Int(v.Type(), int64(bits.TrailingZeros64(n)))))
	}
	return nil
}}

func TestRun(t *testing.T) { Run(t, shift, "testdata") }

func division(op, comment string) string {
	return "define i8 @f(i8 %x) {\n  %q = " + op + " i8 %x, 4 " + comment + "\n  ret i8 %q\n}\n"
}

func tryFile(t *testing.T, file, text string, update bool) string {
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(runFile(file, []*pass.Pass{shift}, update))
}

func TestEveryFaultOfAFileIsReported(t *testing.T) {
	plain := division("udiv", "")
	for text, want := range map[string]string{
		division("udiv", `; want "by 8"`):                                 `a.ll:2: no remark says "by 8"`,
		division("udiv", `; want "by 9"`):                                 `a.ll:2: unexpected remark: "division by 4 became a shift"`,
		division("udiv", `; want by 4`):                                   "a.ll:2: want takes quoted strings",
		division("udiv", `; want "by 4"`) + "; options: fault=print":      `unexpected remark in @f: "looked at it"`,
		division("sdiv", "") + "; options: signed\n; run: @f(i8 -1) == 0": "a.ll:6: @f(i8 -1): the result was 0, and is now 63",
		plain + "; run: @f(i8 8) == 3":                                    "@f(i8 8) gives 2 before the pass, not 3",
		plain + "; run: @f(i8 8) == undefined":                            "gives 2 before the pass, not undefined",
		plain + "; run: @f(i16 8)":                                        "must be of type i8",
		plain + "; run: @g(i8 8)":                                         "defines no function @g",
		plain + "; run: @f(ptr @nowhere)":                                 "has no @nowhere",
		plain + "; options: limt=1":                                       `no option "limt"`,
		plain + "; options: fault=panic":                                  "pass shift: panic: oops",
		plain + "; options: fault=invalid":                                "pass shift made invalid IR",
		"; run: @f()\ndefine void @f() { unreachable }":                   "before the pass: undefined behaviour",
		"define void @f() {":                                              "a.ll:1:",
	} {
		if got := tryFile(t, filepath.Join(t.TempDir(), "a.ll"), text, true); !strings.Contains(got, want) {
			t.Errorf("%s\ngot %s\nwant %s", text, got, want)
		}
	}
}

func TestGoldenFiles(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.ll")
	for i, step := range []struct {
		text   string
		update bool
		want   string
	}{
		{division("udiv", ""), false, "no such file, but the pass changed its input"},
		{division("udiv", ""), true, "<nil>"},
		{division("udiv", ""), false, "<nil>"},
		{division("sdiv", ""), false, "-  %q = lshr i8 %x, 2\n+  %q = sdiv"},
		{division("sdiv", "") + "; options: fault=print", false, "+; saw f"},
		{division("sdiv", ""), true, "<nil>"},
	} {
		if got := tryFile(t, file, step.text, step.update); !strings.Contains(got, step.want) {
			t.Errorf("step %d: got %s, want %s", i, got, step.want)
		}
	}
	if _, err := os.Stat(file + ".golden"); err == nil {
		t.Error("a file that is left alone keeps its golden file")
	}
}

// A recorder is a test that keeps its failure.
type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Fatalf(format string, args ...any) {
	r.failure = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestCheck(t *testing.T) {
	calls := []string{"@f(i8 4)", "@f(i8 -1)"}
	if got := Check(t, Case{IR: division("udiv", ""), Calls: calls}, shift); !got.Changed || got.Compared != 2 || got.Before != 4 || len(got.Remarks) != 1 {
		t.Errorf("got %+v", got)
	}
	if got := Check(t, Case{IR: division("udiv", ""), Calls: calls}, shift, shift); got.Changed || got.Compared != 2 {
		t.Errorf("when only an earlier pass changes something: got %+v", got)
	}
	r, done := &recorder{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		Check(r, Case{IR: division("sdiv", ""), Calls: calls, Options: "signed"}, shift)
	}()
	if <-done; !strings.Contains(r.failure, "@f(i8 -1): the result was 0") || !strings.Contains(r.failure, "lshr") {
		t.Errorf("a wrong pass: got %q", r.failure)
	}
}
