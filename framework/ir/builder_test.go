package ir_test

import (
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/driver"
)

// committed returns the module with the new text of its first function, which must read back.
func committed(t *testing.T, text string, edit func(*ir.Func)) string {
	t.Helper()
	index, f := inContext(t, text, false)
	edit(f)
	unit, err := f.AppendText(nil)
	if err != nil {
		t.Fatal(err)
	}
	read, err := driver.ParseFunc(f.Module(), unit)
	if err != nil {
		t.Fatalf("%v\n%s", err, unit)
	}
	again, err := read.AppendText(nil)
	if err != nil {
		t.Fatal(err)
	}
	wantSame(t, string(again), string(unit))
	out, err := index.Commit([][]byte{unit})
	if err != nil {
		t.Fatal(err)
	}
	return string(out.Bytes())
}

func TestTheBuilderMakesEveryInstruction(t *testing.T) {
	personality := func(f *ir.Func, name string) {
		f.Header().SetPersonality(f.Declare(name, ir.FuncType(ir.I32, nil, true)))
	}
	for name, c := range map[string]struct {
		build func(f *ir.Func, b *ir.Builder, p *ir.Value)
		want  []string
	}{
		"atomics": {func(_ *ir.Func, b *ir.Builder, p *ir.Value) {
			old := b.AtomicRMW("add", p, ir.Int(ir.I64, 1), ir.Monotonic)
			b.CmpXchg(p, old, old, ir.AcqRel, ir.Acquire).SetFlags(ir.Weak)
			b.Fence(ir.SeqCst).SetSyncScope("singlethread")
			b.Store(b.Load(ir.I32, p).SetOrdering(ir.Acquire), p).SetOrdering(ir.Release)
		}, []string{"i64 1 monotonic, align 8", "cmpxchg weak", `fence syncscope("singlethread") seq_cst`, "load atomic i32", "release, align 4"}},
		"stack and assembly": {func(f *ir.Func, b *ir.Builder, p *ir.Value) {
			n := b.CallIndirect(ir.FuncType(ir.I32, []*ir.Type{ir.I32}, false), ir.Asm("mov $1, $0", "=r,r,~{memory}", "sideeffect"), b.VAArg(p, ir.I32))
			b.AllocaN(ir.I64, n)
			rest := f.Entry().SplitBefore(f.Entry().Terminator(), "rest")
			ir.AtEnd(f.Entry()).IndirectBr(rest.TakeAddress(), rest)
		}, []string{"va_arg", `asm sideeffect "mov $1, $0", "=r,r,~{memory}"(i32`, "alloca i64, i32 %", "blockaddress(@f, %rest), [label %rest]"}},
		"landing pads": {func(f *ir.Func, b *ir.Builder, _ *ir.Value) {
			personality(f, "__gxx_personality_v0")
			pad := f.NewBlock("pad", nil)
			at := ir.AtEnd(pad)
			at.Resume(at.LandingPad(ir.StructType(ir.Ptr, ir.I32), true, ir.Zero(ir.Ptr)))
			b.Call(f.Declare("g", procedure)).CallToInvoke(pad)
		}, []string{"personality", "invoke void @g()", "unwind label %pad", "cleanup\n", "catch ", "resume"}},
		"funclets": {func(f *ir.Func, _ *ir.Builder, _ *ir.Value) {
			personality(f, "__CxxFrameHandler3")
			g, rest := f.Declare("g", procedure), f.Entry().SplitBefore(f.Entry().Terminator(), "rest")
			dispatch, handler, cleanup := f.NewBlock("dispatch", nil), f.NewBlock("handler", nil), f.NewBlock("cleanup", nil)
			ir.AtEnd(f.Entry()).Invoke(procedure, g, rest, dispatch)
			at := ir.AtEnd(handler)
			at.CatchRet(at.CatchPad(ir.AtEnd(dispatch).CatchSwitch(nil, cleanup, handler), ir.Zero(ir.Ptr)), rest)
			at = ir.AtEnd(cleanup)
			pad := at.CleanupPad(nil)
			at.Call(g).AddBundle("funclet", pad)
			at.CleanupRet(pad, nil)
		}, []string{"catchswitch within none [label %handler] unwind label %cleanup", "catchret", `[ "funclet"(token`, "unwind to caller"}},
		"its own header": {func(f *ir.Func, b *ir.Builder, p *ir.Value) {
			f.SetAttrs(f.Attrs().With("noinline", ""))
			f.Header().SetMeta("tag", ir.MetaString("seen"))
			f.Header().SetSection("hot")
			p.SetName("").SetAttrs(ir.Attrs{}.With("nonnull", ""))
			f.Try(func() bool {
				f.SetAttrs(ir.Attrs{})
				p.SetName("undone")
				return false
			})
			hook := f.Declare("hook", ir.FuncType(ir.Void, []*ir.Type{p.Type()}, false))
			hook.SetAttrs(ir.Attrs{}.With("nounwind", ""))
			b.Call(hook, p)
		}, []string{`nonnull %0) noinline section "hot" !tag !0 {`, ") nounwind"}},
	} {
		for release, pointer := range map[int]string{14: "i8**", 22: "ptr"} {
			got := committed(t, "define void @f("+pointer+" %p) {\n  ret void\n}\n", func(f *ir.Func) {
				c.build(f, ir.AtStart(f.Entry()), f.Params()[0])
			})
			wantParts(t, got, c.want...)
			if said := optComplaint(t, release, got); said != "" {
				t.Errorf("%s: %s\n%s", name, said, got)
			}
		}
	}
}

func TestAFunctionPassIsToldWhatItCannotChange(t *testing.T) {
	_, f := inContext(t, "define void @f() {\n  ret void\n}\n", false)
	wantParts(t, panicOf(func() { f.Global().SetSection("s") }), "Func.Header")
	wantParts(t, panicOf(func() { f.Module().AddCtor(f.Global(), 0) }), "sets Module")
	wantParts(t, panicOf(func() { f.SetAttrs(ir.Attrs{}.With("my-key", "")) }), "includes its quotes")
}
