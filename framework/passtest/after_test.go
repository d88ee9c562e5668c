package passtest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
)

var calling = pass.Bool("hook", true, "also call a hook")

// trace counts the calls of each function, and reports its first argument.
var trace = &pass.Pass{Name: "trace", Options: []pass.Option{calling}, Func: func(c *pass.Context, f *ir.Func) error {
	if others := slices.Collect(f.Module().Funcs()); len(others) > 0 {
		return fmt.Errorf("it sees %d bodies", len(others))
	}
	count, err := f.AddGlobal("@count = weak global i8 0")
	if err != nil {
		return err
	}
	b := ir.AtStart(f.Entry())
	b.Store(b.Add(b.Load(ir.I8, count), b.Int(ir.I8, 1)), count)
	if calling.Get(c) {
		b.Call(f.Declare("hook", ir.FuncType(ir.Void, []*ir.Type{ir.I8}, false)), f.Params()[0])
		b.Call(f.Declare("putchar", ir.FuncType(ir.I32, []*ir.Type{ir.I32}, false)), b.Int(ir.I32, '!'))
	}
	return nil
}}

func TestLinesThatRunTheResult(t *testing.T) {
	for _, c := range []struct {
		pass        *pass.Pass
		lines, want string
	}{
		{trace, "; after: @f(i8 8) == 2\n; after: @f(i8 8) calls \"@hook(8)\"\n; after: @f(i8 8) leaves @count == 1\n; after: @f(i8 8) prints \"!\"", "<nil>"},
		{trace, "; after: @f(i8 8) == 3", "a.ll:5: after the pass, @f(i8 8): it gives 2, not 3"},
		{trace, "; after: @f(i8 8) calls", `it calls ["@hook(8)"], not []`},
		{trace, "; after: @f(i8 8) prints \"?\"", `it prints ["!"], not ["?"]`},
		{trace, "; after: @f(i8 8) leaves @count == 2", "it gives 1, not 2"},
		{trace, "; after: @f(i8 8) leaves @missing == 2", "a variable that the result defines"},
		{trace, "; after: @f(i8 8)", "a.ll:5: an after line needs"},
		{trace, "; run: auto", "is new"},
		{trace, "; run: auto\n; options: no-hook", "<nil>"}, // a new variable is no new behaviour
		{shift, "; run: auto\n; options: signed", "the result was"},
		{shift, "; run: auto @g", "@g is not defined"},
	} {
		file := filepath.Join(t.TempDir(), "a.ll")
		if err := os.WriteFile(file, []byte(division("sdiv", "")+c.lines), 0o666); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(runFile(file, []*pass.Pass{c.pass}, true)); !strings.Contains(got, c.want) {
			t.Errorf("%s\ngot %s\nwant %s", c.lines, got, c.want)
		}
	}
}
