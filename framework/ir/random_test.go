package ir_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
)

// randomFunc returns a function with any shape of control flow, phis and debug records.
func randomFunc(r *rand.Rand) string {
	n := 2 + r.IntN(12)
	succs, preds := make([][]int, n), make([][]int, n)
	for b := range n {
		for range []int{0, 1, 1, 2, 2, 2, 4}[r.IntN(7)] {
			to := 1 + r.IntN(n-1)
			succs[b], preds[to] = append(succs[b], to), append(preds[to], b)
		}
	}
	var out strings.Builder
	out.WriteString("define i32 @f(i32 %x, i1 %c) {\n")
	for b := range n {
		fmt.Fprintf(&out, "b%d:\n", b)
		operand := "%x"
		for phi := range min(r.IntN(3), len(preds[b])) {
			var inputs []string
			for _, i := range r.Perm(len(preds[b])) {
				inputs = append(inputs, fmt.Sprintf("[ %%v%d, %%b%[1]d ]", preds[b][i]))
			}
			operand = fmt.Sprintf("%%p%d.%d", b, phi)
			fmt.Fprintf(&out, "%s = phi i32 %s\n", operand, strings.Join(inputs, ", "))
		}
		fmt.Fprintf(&out, "%%v%d = add i32 %s, %[1]d\n#dbg_value(i32 %%v%[1]d, !0, !DIExpression(), !0)\n", b, operand)
		switch to := succs[b]; len(to) {
		case 0:
			fmt.Fprintf(&out, "ret i32 %%v%d\n", b)
		case 1:
			fmt.Fprintf(&out, "br label %%b%d\n", to[0])
		case 2:
			fmt.Fprintf(&out, "br i1 %%c, label %%b%d, label %%b%d, !prof !1\n", to[0], to[1])
		default:
			fmt.Fprintf(&out, "switch i32 %%x, label %%b%d [i32 1, label %%b%d i32 2, label %%b%d i32 3, label %%b%d]\n", to[0], to[1], to[2], to[3])
		}
	}
	return out.String() + "}\n!0 = !{}\n!1 = !{!\"branch_weights\", i32 3, i32 5}\n"
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// editAtRandom makes one change that keeps f valid.
func editAtRandom(r *rand.Rand, f *ir.Func) {
	b, x := pick(r, slices.Collect(f.Blocks())), f.Params()[0]
	v, end := pick(r, slices.Collect(b.Instrs())), b.Terminator()
	switch kind := r.IntN(10); {
	case kind == 0 && v.Op() != ir.Phi:
		ir.Before(v).Mul(x, x).SetName(pick(r, []string{"", "v0", "new"}))
	case kind == 1 && v != end:
		v.Replace(x)
	case kind == 2 && v.Op() != ir.Phi:
		b.SplitBefore(v, pick(r, []string{"", "b1"}))
	case kind == 3 && b.NumSuccs() > 0:
		if e := b.Out(r.IntN(b.NumSuccs())); end.Op() != ir.Switch || !e.To().HasPhis() {
			e.Split("")
		}
	case kind == 4 && end.Op() == ir.CondBr:
		end.SwapSuccs()
	case kind == 5 && b.NumSuccs() > 1:
		ir.AtEnd(b).Br(b.Succ(r.IntN(b.NumSuccs())))
	case kind == 6 && end.Op() == ir.Switch && b.NumSuccs() > 1:
		b.Out(1 + r.IntN(b.NumSuccs()-1)).Remove()
	case kind == 7 && end.Op() == ir.Br && b.Succ(0) != b && b.Succ(0).NumPreds() == 1 && f.Dominators().IsReachable(b):
		b.MergeSucc()
	case kind == 8 && b != f.Entry() && b.NumPreds() == 0:
		b.Remove()
	case kind == 9 && b != f.Entry():
		b.MoveAfter(pick(r, slices.Collect(f.Blocks())))
	}
}

// describe spells out all that a pass can see of f, orders and IDs included.
func describe(f *ir.Func) string {
	var out strings.Builder
	for b := range f.Blocks() {
		fmt.Fprintln(&out, b.ID(), b, slices.Collect(b.Preds()), f.Dominators().Idom(b))
		for v := range b.Instrs() {
			weights, _ := v.Weights()
			text, _, _ := strings.Cut(v.String(), ", !prof")
			fmt.Fprint(&out, v.ID(), " ", text, weights)
			for use := range v.Uses() {
				fmt.Fprint(&out, " use ", use.User.ID(), use.Index)
			}
			for record := range v.Records() {
				fmt.Fprint(&out, " record ", record.Arg(0))
			}
			fmt.Fprintln(&out)
		}
	}
	return out.String()
}

const randomCases = 2000

// So a pass gives the same result in a process of its own as after another pass.
func TestNormalizeGivesWhatAFreshParseGives(t *testing.T) {
	for seed := range uint64(randomCases) {
		r := rand.New(rand.NewPCG(seed, 0))
		m := parse(t, randomFunc(r))
		f := m.Func("f")
		for range r.IntN(20) {
			editAtRandom(r, f)
		}
		f.Normalize()
		if wantSame(t, describe(f), describe(parse(t, moduleText(t, m)).Func("f"))); t.Failed() {
			t.Fatal("seed", seed)
		}
	}
}

func TestTryUndoesEverything(t *testing.T) {
	for seed := range uint64(randomCases) {
		r := rand.New(rand.NewPCG(seed, 1))
		text := randomFunc(r)
		f, untouched := parse(t, text).Func("f"), parse(t, text).Func("f")
		var attempt func(depth int)
		attempt = func(depth int) {
			before, keep := f.String(), depth > 0 && r.IntN(2) == 0
			f.Try(func() bool {
				for range r.IntN(8) {
					if editAtRandom(r, f); depth < 3 && r.IntN(4) == 0 {
						attempt(depth + 1)
					}
				}
				return keep
			})
			if !keep {
				wantSame(t, f.String(), before)
			}
		}
		attempt(0)
		changed := f.Changed()
		for _, f := range []*ir.Func{f, untouched} {
			touch(f.Module())
			f.Normalize()
		}
		if wantSame(t, describe(f), describe(untouched)); t.Failed() || changed {
			t.Fatalf("seed %d: changed is %v", seed, changed)
		}
	}
}

func TestDescribedByFollowsEdits(t *testing.T) {
	for seed := range uint64(randomCases / 4) {
		r := rand.New(rand.NewPCG(seed, 3))
		f := parse(t, randomFunc(r)).Func("f")
		var edit func(depth int)
		edit = func(depth int) {
			for range r.IntN(6) {
				switch editAtRandom(r, f); r.IntN(4) {
				case 0:
					f.Try(func() bool {
						if depth < 3 {
							edit(depth + 1)
						}
						return r.IntN(2) == 0
					})
				case 1:
					editRecordsAtRandom(r, f)
				case 2:
					checkDescribedBy(t, f)
				}
			}
		}
		edit(0)
		if checkDescribedBy(t, f); t.Failed() {
			t.Fatal("seed", seed)
		}
	}
}

func editRecordsAtRandom(r *rand.Rand, f *ir.Func) {
	instrs := slices.DeleteFunc(slices.Collect(f.Instrs()), func(v *ir.Value) bool { return v.Op() == ir.Phi })
	for _, record := range slices.Collect(pick(r, instrs).Records()) {
		switch at := ir.Before(pick(r, instrs)); r.IntN(4) {
		case 0:
			at.CopyRecord(record)
		case 1:
			at.RecordValue(record, f.Params()[0])
		case 2:
			record.SetArg(0, f.Params()[0])
		default:
			record.Remove()
		}
	}
}

// checkDescribedBy compares what each value says of its records with a walk over f.
func checkDescribedBy(t *testing.T, f *ir.Func) {
	t.Helper()
	type sighting struct {
		record    *ir.Record
		value, at *ir.Value
	}
	balance := map[sighting]int{}
	for _, v := range slices.AppendSeq(slices.Clone(f.Params()), f.Instrs()) {
		for record, at := range v.DescribedBy() {
			balance[sighting{record, v, at}]++
		}
		for record := range v.Records() {
			if !record.Arg(0).IsConst() {
				balance[sighting{record, record.Arg(0), v}]--
			}
		}
	}
	for s, n := range balance {
		if n != 0 {
			t.Errorf("the record of %s before %q is found %+d times too often", s.value.Ref(), s.at, n)
		}
	}
}

func TestDominatorsAgreeWithTheDefinition(t *testing.T) {
	for seed := range uint64(randomCases) {
		f := parse(t, randomFunc(rand.New(rand.NewPCG(seed, 2)))).Func("f")
		dom := f.Dominators()
		for a := range f.Blocks() {
			around := reachable(f, func(e ir.Edge) bool { return e.From != a })
			for b := range f.Blocks() {
				if want := a == b || !around[b]; dom.Dominates(a, b) != want {
					t.Fatalf("seed %d: that %s dominates %s is %v", seed, a, b, want)
				}
			}
			for i := range a.NumSuccs() {
				around := reachable(f, func(e ir.Edge) bool { return e != a.Out(i) })
				for b := range f.Blocks() {
					if dom.EdgeDominates(a.Out(i), b) == around[b] {
						t.Fatalf("seed %d: that edge %d of %s dominates %s is %v", seed, i, a, b, !around[b])
					}
				}
			}
		}
	}
}

func reachable(f *ir.Func, open func(ir.Edge) bool) map[*ir.Block]bool {
	seen := map[*ir.Block]bool{}
	var visit func(b *ir.Block)
	visit = func(b *ir.Block) {
		seen[b] = true
		for i := range b.NumSuccs() {
			if open(b.Out(i)) && !seen[b.Succ(i)] {
				visit(b.Succ(i))
			}
		}
	}
	visit(f.Entry())
	return seen
}
