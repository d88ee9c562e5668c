package ir_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
)

const nestWithIDs = `
define void @f(i1 %c, i1 %d) {
entry:
  br label %outer
outer:
  br i1 %d, label %inner, label %other
inner:
  br i1 %c, label %inner, label %latch, !llvm.loop !0
other:
  br i1 %c, label %latch, label %done
latch:
  br label %outer, !llvm.loop !1
done:
  ret void
}
!0 = distinct !{!0, !{!"inner"}}
!1 = distinct !{!1, !{!"outer"}}
`

func TestLoopIDsStayWithTheirLoops(t *testing.T) {
	type blocks = map[string]*ir.Block
	for _, test := range []struct {
		name string
		edit func(b blocks)
		want string // the blocks that bear an ID, and its property
	}{
		{"a back edge is split", func(b blocks) { b["inner"].Out(0).Split("back") }, "back=inner latch=outer"},
		{"an exit is split", func(b blocks) { b["inner"].Out(1).Split("exit") }, "inner=inner latch=outer"},
		{"a latch is replaced", func(b blocks) { ir.AtEnd(b["inner"]).Br(b["inner"]) }, "latch=outer"},
		{"the inner back edge goes", func(b blocks) { ir.AtEnd(b["inner"]).Br(b["outer"]) }, "inner=outer latch=outer"},
		{"one branch closes both", func(b blocks) { b["inner"].Out(1).Redirect(b["outer"]) }, "latch=outer"},
		{"the outer back edge goes", func(b blocks) { b["latch"].Out(0).Redirect(b["done"]) }, ""},
		{"the inner loop takes over the outer", func(b blocks) { b["latch"].Out(0).Redirect(b["inner"]); ir.AtEnd(b["other"]).Br(b["done"]) }, ""},
		{"the inner latch skips the outer header", func(b blocks) {
			b["inner"].Out(1).Redirect(b["outer"])
			b["inner"].Out(1).Redirect(b["other"])
		}, "latch=outer"},
		{"the pass restates an ID", func(b blocks) {
			b["latch"].Out(0).Redirect(b["done"])
			b["inner"].SetLoopID(b["inner"].LoopID())
		}, "inner=inner"},
		{"the pass removes an ID by hand", func(b blocks) {
			b["inner"].Terminator().SetMeta("llvm.loop", ir.Meta{})
			b["inner"].Out(0).Split("back")
		}, "latch=outer"},
		{"an attempt is undone", func(b blocks) {
			b["inner"].Func().Try(func() bool { b["inner"].SetLoopID(ir.Meta{}); return false })
			b["entry"].Out(0).Split("")
		}, "inner=inner latch=outer"},
	} {
		f, named := parse(t, nestWithIDs).Func("f"), blocks{}
		for b := range f.Blocks() {
			named[b.Name()] = b
		}
		test.edit(named)
		f.Normalize()
		var got []string
		for b := range f.Blocks() {
			if id := b.Terminator().Meta("llvm.loop"); !id.IsNil() {
				got = append(got, b.Name()+"="+id.At(1).At(0).Text())
			}
		}
		slices.Sort(got)
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %v, want %q", test.name, got, test.want)
		}
	}
}

func TestClaimsGoWhenTheirScopeIsInDoubt(t *testing.T) {
	const text = `
declare void @llvm.experimental.noalias.scope.decl(metadata)
define void @f(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %x = load i8, ptr %p, !alias.scope !2
  store i8 0, ptr %q, !noalias !2
  ret void
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
`
	for name, test := range map[string]struct {
		edit   func(decl, load, store *ir.Value)
		claims int
	}{
		"the declaration is copied": {func(decl, _, store *ir.Value) { ir.Before(store).Copy(decl) }, 0},
		"an access moves above it":  {func(decl, load, _ *ir.Value) { load.MoveBefore(decl) }, 1},
		"an access moves below it":  {func(_, load, store *ir.Value) { store.MoveBefore(load) }, 2},
	} {
		f := parse(t, text).Func("f")
		decl := f.Entry().First()
		test.edit(decl, decl.Next(), decl.Next().Next())
		f.Normalize()
		if got := strings.Count(f.String(), "!alias.scope") + strings.Count(f.String(), "!noalias"); got != test.claims {
			t.Errorf("%s: %d claims are left, want %d:\n%s", name, got, test.claims, f)
		}
	}
}
