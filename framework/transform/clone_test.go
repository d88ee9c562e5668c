package transform_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/framework/transform"
	"github.com/llpass/llpass/plugins/mem2reg"
)

// tangle returns a function whose blocks jump at random, so that most of its cycles have several entries.
func tangle(r *rand.Rand) string {
	var text strings.Builder
	text.WriteString("define i32 @f(i32 %x) {\n%v0 = alloca i32\n%v1 = alloca i32\n%v2 = alloca i32\n%left = alloca i32\n" +
		"store i32 %x, ptr %v0\nstore i32 1, ptr %v1\nstore i32 2, ptr %v2\nstore i32 30, ptr %left\nbr label %b0\n")
	n := 2 + r.IntN(7)
	for i := range n {
		text.WriteString(strings.ReplaceAll(fmt.Sprintf(`b#:
%%p# = load i32, ptr %%v%d
%%q# = load i32, ptr %%v%d
%%m# = mul i32 %%p#, 31
%%s# = add i32 %%m#, %%q#
store i32 %%s#, ptr %%v%d
%%l# = load i32, ptr %%left
%%k# = sub i32 %%l#, 1
store i32 %%k#, ptr %%left
%%z# = icmp eq i32 %%k#, 0
%%r# = urem i32 %%s#, 3
%%w# = select i1 %%z#, i32 3, i32 %%r#
switch i32 %%w#, label %%exit [i32 0, label %%b%d i32 1, label %%b%d i32 2, label %%b%d]
`, r.IntN(3), r.IntN(3), r.IntN(3), (i+1)%n, r.IntN(n), r.IntN(n)), "#", fmt.Sprint(i)))
	}
	return text.String() + "exit:\n%a = load i32, ptr %v0\n%b = load i32, ptr %v1\n%c = xor i32 %a, %b\nret i32 %c\n}\n"
}

// checkOnTangles makes a change at a random block of many functions, which must behave as before.
func checkOnTangles(t *testing.T, change func(r *rand.Rand, b *ir.Block)) {
	t.Helper()
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		c := passtest.Case{IR: tangle(r), Calls: []string{"@f(i32 0)", "@f(i32 5)", "@f(i32 -77)"}}
		p := &pass.Pass{Name: "change", Doc: "make one change", Func: func(_ *pass.Context, f *ir.Func) error {
			blocks := slices.Collect(f.Blocks())
			change(r, blocks[1+r.IntN(len(blocks)-1)])
			return nil
		}}
		if outcome := passtest.Check(t, c, mem2reg.Pass, p); outcome.Compared != len(c.Calls) {
			t.Fatalf("seed %d: compared %d calls", seed, outcome.Compared)
		}
	}
}

func TestCloneAndRepairKeepBehaviour(t *testing.T) {
	checkOnTangles(t, func(r *rand.Rand, head *ir.Block) {
		blocks := []*ir.Block{head}
		for b := range head.Func().Blocks() {
			if b != head && head.Func().Dominators().Dominates(head, b) && r.IntN(2) == 0 {
				blocks = append(blocks, b)
			}
		}
		r.Shuffle(len(blocks), func(i, j int) { blocks[i], blocks[j] = blocks[j], blocks[i] })
		from := head.Pred(r.IntN(head.NumPreds()))
		clone := transform.CloneBlocks(blocks, nil, ".copy")
		for i := range from.NumSuccs() {
			if from.Succ(i) == head {
				clone.Redirect(from.Out(i))
			}
		}
		clone.RepairSSA()
	})
}

func TestSplitPredsKeepsBehaviour(t *testing.T) {
	checkOnTangles(t, func(r *rand.Rand, b *ir.Block) {
		preds := slices.Collect(b.Preds())
		r.Shuffle(len(preds), func(i, j int) { preds[i], preds[j] = preds[j], preds[i] })
		transform.SplitPreds(b, preds[:1+r.IntN(len(preds))], "split")
	})
}

// editBlocks parses @f, changes it given its blocks by name, and returns the verified result.
func editBlocks(text string, change func(blocks map[string]*ir.Block)) string {
	m, err := ir.Parse("f.ll", []byte(text))
	if err != nil {
		return err.Error()
	}
	blocks := map[string]*ir.Block{}
	for b := range m.Func("f").Blocks() {
		blocks[b.Name()] = b
	}
	change(blocks)
	out, err := m.Text()
	if err != nil {
		return err.Error()
	}
	return string(out)
}

func wantCounts(t *testing.T, text string, counts map[string]int) {
	t.Helper()
	for part, want := range counts {
		if got := strings.Count(text, part); got != want {
			t.Errorf("%q comes %d times, not %d, in:\n%s", part, got, want, text)
		}
	}
}

// copyBody makes the false edge out of the entry lead to a copy of the block "body".
func copyBody(blocks map[string]*ir.Block) {
	clone := transform.CloneBlocks([]*ir.Block{blocks["body"]}, blocks["body"], ".copy")
	clone.Redirect(blocks["entry"].Out(1))
	clone.RepairSSA()
}

func TestCloneRenewsLoopIDsAndScopes(t *testing.T) {
	got := editBlocks(`declare void @llvm.experimental.noalias.scope.decl(metadata)
define void @f(i1 %c, ptr %p) {
entry:
  br i1 %c, label %body, label %body
body:
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  %again = load i1, ptr %p, !alias.scope !1, !noalias !4
  br i1 %again, label %body, label %exit, !llvm.loop !0, !prof !6
exit:
  ret void
}
!0 = distinct !{!0, !7}
!1 = !{!2}
!2 = distinct !{!2, !3}
!3 = distinct !{!3}
!4 = !{!5}
!5 = distinct !{!5, !3}
!6 = !{!"branch_weights", i32 9, i32 1}
!7 = !{!"llvm.loop.mustprogress"}
`, copyBody)
	wantCounts(t, got, map[string]int{
		"(metadata !1)": 1, "!alias.scope !1,": 1, "!alias.scope": 2, "!noalias !4": 2, ", !3}": 3,
		"!llvm.loop !0": 1, "!llvm.loop": 2, ", !7}": 2, "!prof !6": 2,
	})
}

func TestRepairAddsNoPhiInACycleWithTwoEntries(t *testing.T) {
	got := editBlocks(`define i32 @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %body, label %body
body:
  %y = add i32 %x, 1
  br label %join
join:
  br i1 %c, label %left, label %right
left:
  br label %right
right:
  br i1 %c, label %left, label %exit
exit:
  ret i32 %y
}`, copyBody)
	wantCounts(t, got, map[string]int{" phi ": 1, "[ %y.copy, %body.copy ]": 1})
}

func TestRepairKeepsRecordsTruthful(t *testing.T) {
	const text = `define i32 @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %body, label %body
body:
  %used = add i32 %x, 1
  %unused = add i32 %x, 2
    #dbg_value(i32 %unused, !0, !DIExpression(), !0)
  br label %exit
exit:
    #dbg_value(i32 %used, !0, !DIExpression(), !0)
    #dbg_value(i32 %unused, !0, !DIExpression(), !0)
  ret i32 %used
}
!0 = !{}
`
	wantCounts(t, editBlocks(text, copyBody), map[string]int{
		" phi ": 1, "(i32 %used1,": 1, "(i32 %unused,": 1, "(i32 %unused.copy,": 1, "(i32 poison,": 1,
	})
}

func TestRecordsAfterACopiedLoopAreNotStale(t *testing.T) {
	const text = `define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
    #dbg_value(i32 %i, !0, !DIExpression(), !0)
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %last = phi i32 [ %next, %loop ]
    #dbg_value(i32 %i, !0, !DIExpression(), !0)
    #dbg_value(i32 %next, !0, !DIExpression(), !0)
  ret i32 %last
}
!0 = !{}
`
	got := editBlocks(text, func(b map[string]*ir.Block) {
		transform.CopyLoop(analysis.Loops(b["loop"].Func()).Of(b["loop"]), ".copy")
	})
	wantCounts(t, got, map[string]int{"(i32 %i,": 1, "(i32 %last,": 1, "(i32 poison,": 1})
}

func TestSplitPredsOfSpecialBlocks(t *testing.T) {
	const text = `declare void @g()
define void @f(ptr %to) personality ptr @g {
entry:
  invoke void @g() to label %next unwind label %pad
next:
  invoke void @g() to label %jump unwind label %pad
jump:
  indirectbr ptr %to, [label %exit]
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
exit:
  ret void
}`
	got := editBlocks(text, func(b map[string]*ir.Block) { transform.SplitPreds(b["pad"], []*ir.Block{b["next"]}, "split") })
	wantCounts(t, got, map[string]int{"landingpad": 2, "%caught = phi": 1})

	got = editBlocks(text, func(b map[string]*ir.Block) {
		for _, from := range []string{"jump", "entry"} {
			if transform.SplitPreds(b["exit"], []*ir.Block{b[from]}, "split") != nil {
				t.Errorf("split the edges from %s", from)
			}
		}
	})
	if got != text {
		t.Errorf("declining changed the function:\n%s", got)
	}
}

func ExampleCloneBlocks() {
	m, _ := ir.Parse("example.ll", []byte(`define i32 @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %body, label %body
body:
  %y = add i32 %x, 1
  br label %exit
exit:
  ret i32 %y
}`))
	f := m.Func("f")
	body := f.Entry().Succ(0)

	clone := transform.CloneBlocks([]*ir.Block{body}, body, ".copy")
	clone.Redirect(f.Entry().Out(1))
	clone.RepairSSA()

	f.Normalize()
	for v := range f.Last().Instrs() {
		fmt.Println(v)
	}
	// Output:
	// %y1 = phi i32 [ %y, %body ], [ %y.copy, %body.copy ]
	// ret i32 %y1
}
