package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

func randomBranches(t *testing.T, random *rand.Rand) *ir.Func {
	t.Helper()
	var text strings.Builder
	size := 2 + random.IntN(10)
	text.WriteString("define void @f(i1 %c) {\nentry:\n br label %b0\n")
	for i := range size {
		fmt.Fprintf(&text, "b%d:\n br i1 %%c, label %%b%d, label %%b%d\n", i, min(i+1+random.IntN(2), size), random.IntN(size+1))
	}
	fmt.Fprintf(&text, "b%d:\n ret void\n}\n", size)
	m, err := ir.Parse("graph.ll", []byte(text.String()))
	if err != nil {
		t.Fatal(err)
	}
	return m.Func("f")
}

// leadsTo reports whether a path of one edge or more leads from b to target, along the edges allowed.
func leadsTo(b, target *ir.Block, allowed func(from, to *ir.Block) bool) bool {
	seen := []*ir.Block{b}
	for i := 0; i < len(seen); i++ {
		for to := range seen[i].Succs() {
			if !allowed(seen[i], to) {
				continue
			}
			if to == target {
				return true
			}
			if !slices.Contains(seen, to) {
				seen = append(seen, to)
			}
		}
	}
	return false
}

func TestLoopsMatchTheirDefinition(t *testing.T) {
	nested, irreducible := 0, 0
	for seed := range uint64(2000) {
		f := randomBranches(t, rand.New(rand.NewPCG(seed, 2)))
		forest, dom := analysis.Loops(f), f.Dominators()
		tangled := false
		for _, header := range dom.Order() {
			below := func(_, to *ir.Block) bool { return dom.Dominates(header, to) }
			tangled = tangled || leadsTo(header, header, func(from, to *ir.Block) bool { return !dom.Dominates(to, from) })
			if forest.IsHeader(header) != leadsTo(header, header, below) {
				t.Fatalf("IsHeader(%s) is wrong in\n%s", header, f)
			}
			if !forest.IsHeader(header) {
				continue
			}
			l := forest.Of(header)
			for b := range f.Blocks() {
				want := dom.IsReachable(b) && dom.Dominates(header, b) && leadsTo(b, header, below)
				if l.Contains(b) != want || slices.Contains(l.Blocks(), b) != want {
					t.Fatalf("whether %s is in %s should be %t in\n%s", b, l, want, f)
				}
			}
			own := slices.DeleteFunc(slices.Clone(l.Blocks()), func(b *ir.Block) bool { return forest.Of(b) != l })
			if got := slices.Collect(l.OwnBlocks()); !slices.Equal(got, own) {
				t.Fatalf("%s has the own blocks %v, want %v", l, got, own)
			}
			if l.Blocks()[0] != header || forest.All()[l.ID()] != l || l.Depth() != l.Parent().Depth()+1 {
				t.Fatalf("%s is out of place in\n%s", l, f)
			}
			nested += min(l.Depth()-1, 1)
		}
		if forest.HasIrreducible() != tangled {
			t.Fatalf("HasIrreducible should be %t in\n%s", tangled, f)
		}
		if tangled {
			irreducible++
		}
	}
	if nested < 100 || irreducible < 100 {
		t.Errorf("only %d nested loops and %d irreducible functions", nested, irreducible)
	}
}
