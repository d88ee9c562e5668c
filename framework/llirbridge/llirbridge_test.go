package llirbridge_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/llirbridge"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/passtest"
)

type edit func(c *llirbridge.Context, f *llir.Func)

func bridged(change edit) *pass.Pass {
	return &pass.Pass{Name: "bridged", Func: llirbridge.Func(func(c *llirbridge.Context, f *llir.Func) error {
		change(c, f)
		return nil
	})}
}

// edits has what the pass does to each function of testdata, by its name.
var edits = map[string]edit{
	"flag": func(_ *llirbridge.Context, f *llir.Func) { f.Blocks[0].Insts[0].(*llir.InstAdd).OverflowFlags = nil },
	"constant": func(_ *llirbridge.Context, f *llir.Func) {
		f.Blocks[0].Insts[0].(*llir.InstOr).Y.(*constant.Int).X.SetInt64(3)
	},
	"hoist": func(_ *llirbridge.Context, f *llir.Func) {
		f.Blocks[0].Insts, f.Blocks[1].Insts = f.Blocks[1].Insts[:1], f.Blocks[1].Insts[1:]
	},
	"fold": func(c *llirbridge.Context, f *llir.Func) {
		join := f.Blocks[2]
		f.Blocks[0].NewBr(join)
		c.ReplaceUses(join.Insts[0].(*llir.InstPhi), f.Params[0])
		f.Blocks, join.Insts = slices.Delete(f.Blocks, 1, 2), join.Insts[1:]
	},
	"instrument": func(_ *llirbridge.Context, f *llir.Func) {
		b := f.Blocks[0]
		last := llir.NewGlobalDef("last", constant.NewInt(types.I32, 0))
		last.Linkage = enum.LinkageInternal
		b.Insts = append(b.Insts, llirbridge.NewStore(f.Params[1], f.Params[0]))
		b.NewStore(f.Params[1], last)
		hook := llir.NewFunc("hook", types.Void, llir.NewParam("", types.I32Ptr))
		call := b.NewCall(hook, llir.NewArg(b.NewBitCast(f.Params[0], types.I32Ptr), enum.ParamAttrNoUndef, llir.Align(4)))
		call.FuncAttrs = []llir.FuncAttribute{enum.FuncAttrNoUnwind, llir.AttrPair{Key: "kind", Value: "a b"}}
	},
	"rename": func(_ *llirbridge.Context, f *llir.Func) {
		f.Blocks[0].Insts = nil
		f.SetName("other")
	},
	"fence": func(_ *llirbridge.Context, f *llir.Func) {
		f.Blocks[0].Insts = nil
		f.Blocks[0].NewFence(enum.AtomicOrderingAcquire)
	},
}

func TestFiles(t *testing.T) {
	passtest.Run(t, bridged(func(c *llirbridge.Context, f *llir.Func) {
		if change := edits[f.Name()]; change != nil {
			change(c, f)
		}
	}), "testdata")
}

// remake replaces each instruction that a pass can make by a new one, and moves each terminator to a new block.
func remake(c *llirbridge.Context, f *llir.Func) {
	tails := map[value.Value]*llir.Block{}
	for _, b := range f.Blocks {
		for i, inst := range b.Insts {
			if v := c.Origin(inst); v.Ordering() != ir.NotAtomic || v.Op() == ir.LandingPad || v.Op() == ir.VAArg || v.HasBundles() ||
				v.Op() == ir.Alloca && v.NumArgs() > 0 {
				continue
			}
			fresh := reflect.New(reflect.TypeOf(inst).Elem())
			fresh.Elem().Set(reflect.ValueOf(inst).Elem())
			b.Insts[i] = fresh.Interface().(llir.Instruction)
			if old, ok := inst.(value.Value); ok {
				c.ReplaceUses(old, fresh.Interface().(value.Value))
			}
		}
		tails[b] = llir.NewBlock("")
	}
	for _, b := range slices.Clone(f.Blocks) {
		for _, inst := range b.Insts {
			if phi, ok := inst.(*llir.InstPhi); ok {
				for _, in := range phi.Incs {
					in.Pred = tails[in.Pred]
				}
			}
		}
		tails[b].Term = b.Term
		b.NewBr(tails[b])
		f.Blocks = append(f.Blocks, tails[b])
	}
}

func runOn(t *testing.T, m *ir.Module, change edit) (pass.Result, error) {
	t.Helper()
	step, err := bridged(change).Configure(nil)
	if err != nil {
		t.Fatal(err)
	}
	return step.RunModule(m, pass.Request{Remarks: true})
}

func parse(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := ir.Parse("test.ll", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func operations(m *ir.Module) map[ir.Op]int {
	counts := map[ir.Op]int{}
	for f := range m.Funcs() {
		for v := range f.Instrs() {
			if v.Op() != ir.Br {
				counts[v.Op()]++
			}
		}
	}
	return counts
}

func TestWholePrograms(t *testing.T) {
	files, _ := filepath.Glob("../../bench/programs/*.ll")
	if len(files) == 0 {
		t.Fatal("no programs")
	}
	for _, file := range append(files[:min(len(files), 3)], "testdata/carried.ll") {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		m := parse(t, string(text))
		result, err := runOn(t, m, func(_ *llirbridge.Context, f *llir.Func) { _ = f.LLString() })
		if after, _ := m.Text(); err != nil || len(result.Remarks) > 0 || string(after) != string(text) {
			t.Errorf("%s: a pass that only looks changed it or was skipped: %v %v", file, err, result.Remarks)
		}
		before := operations(m)
		if result, err = runOn(t, m, remake); err != nil || len(result.Remarks) > 0 {
			t.Errorf("%s: %v %v", file, err, result.Remarks)
		}
		if after, err := m.Text(); err != nil || string(after) == string(text) || !reflect.DeepEqual(operations(m), before) {
			t.Errorf("%s: remaking gave other instructions, or none: %v", file, err)
		}
	}
}

func TestRemakingKeepsBehaviour(t *testing.T) {
	text, err := os.ReadFile("testdata/carried.ll")
	if err != nil {
		t.Fatal(err)
	}
	calls := []string{"@integers(i32 -7, i32 3)", "@integers(i32 9, i32 -1)", "@floats(double 2.5)", "@memory(i32 1)", "@memory(i32 2)", "@vectors(i32 5)"}
	if got := passtest.Check(t, passtest.Case{IR: string(text), Calls: calls}, bridged(remake)); got.Compared != len(calls) {
		t.Errorf("compared %d calls of %d", got.Compared, len(calls))
	}
}

func TestMistakesFailThePass(t *testing.T) {
	const text = "define i32 @f(i32 %x) {\n  %a = add i32 %x, 1\n  %b = add i32 %a, 2\n  ret i32 %b\n}\n"
	for want, change := range map[string]edit{
		"%a is used, but is not in the function": func(_ *llirbridge.Context, f *llir.Func) { f.Blocks[0].Insts = f.Blocks[0].Insts[1:] },
		"has no terminator":                      func(_ *llirbridge.Context, f *llir.Func) { f.NewBlock("open") },
		"a block that is not in the function":    func(_ *llirbridge.Context, f *llir.Func) { f.Blocks[0].NewBr(llir.NewBlock("lost")) },
		"%a is not defined on every path":        func(_ *llirbridge.Context, f *llir.Func) { slices.Reverse(f.Blocks[0].Insts) },
	} {
		m := parse(t, text)
		if _, err := runOn(t, m, change); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if after, _ := m.Text(); string(after) != text {
			t.Errorf("%s: the function became\n%s", want, after)
		}
	}
}
