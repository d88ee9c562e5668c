package analysis_test

import (
	"flag"
	"math/big"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/testing/irgen"
)

var valuePrograms = flag.Uint64("value-programs", 600, "random programs whose values are checked")

// A valueChecker compares what the analyses claim with the values of a run.
type valueChecker struct {
	t      *testing.T
	seed   uint64
	source string
	latest map[*ir.Value]interp.Value
	claims map[string]int // that said something
}

func (c *valueChecker) claim(kind string, v *ir.Value, informative, right bool) {
	if !right {
		c.t.Fatalf("seed %d: wrong %s for %q, which is %v\n%s", c.seed, kind, v, c.latest[v], c.source)
	}
	if informative {
		c.claims[kind]++
	}
}

func (c *valueChecker) check(v *ir.Value, x interp.Value) {
	if !v.Type().IsInt() {
		return
	}
	c.latest[v] = x
	safe := !analysis.MayBePoison(v)
	c.claim("poison", v, safe, !safe || !x.IsPoison())
	if v.IsInstr() && v.Op() != ir.Phi {
		c.checkNeighbours(v, x)
	}
	if x.IsPoison() || x.IsUndef() || v.Type().Bits() > 64 {
		return
	}
	n := x.Uint64()
	r, _ := analysis.RangeOf(v)
	known := analysis.KnownBitsOf(v)
	c.claim("range", v, !r.IsFull(), r.Contains(n))
	c.claim("known bits", v, known != analysis.KnownBits{}, known.Allows(n))
	c.claim("non-zero", v, analysis.IsNonZero(v), n != 0 || !analysis.IsNonZero(v))
	if !v.IsInstr() {
		return
	}
	dom := v.Func().Dominators()
	here, _ := analysis.RangeAt(v, v, dom)
	c.claim("range in context", v, here != r, here.Contains(n) && analysis.KnownBitsAt(v, v, dom).Allows(n))
	result, settled := analysis.ImpliedAt(v, v, dom)
	c.claim("condition in context", v, settled, !settled || result == (n != 0))
}

// checkNeighbours checks claims about v and each earlier value of its block.
func (c *valueChecker) checkNeighbours(v *ir.Value, x interp.Value) {
	for w := v.Prev(); w != nil; w = w.Prev() {
		y, ok := c.latest[w]
		if !ok {
			continue
		}
		if x.IsPoison() || y.IsPoison() {
			forward, back := analysis.PoisonImplies(w, v), analysis.PoisonImplies(v, w)
			c.claim("implied poison", v, forward && y.IsPoison(), x.IsPoison() == y.IsPoison() || x.IsPoison() && !back || y.IsPoison() && !forward)
		} else if w.Type() == ir.I1 && v.Type() == ir.I1 {
			result, known := analysis.Implies(w, y.Uint64() != 0, v)
			c.claim("implication", v, known, !known || result == (x.Uint64() != 0))
		}
	}
}

func TestClaimsAboutValuesHoldWhenRun(t *testing.T) {
	c := &valueChecker{t: t, claims: map[string]int{}}
	for c.seed = range *valuePrograms {
		program := irgen.NewExpr(c.seed)
		c.source = program.IR
		m, err := ir.Parse("random.ll", []byte(program.IR))
		if err != nil {
			t.Fatalf("%v\n%s", err, program.IR)
		}
		loaded, typ := interp.Load(m), m.Func("f").Params()[0].Type()
		for _, texts := range program.Args {
			var args []*ir.Value
			for _, text := range texts {
				if n, ok := new(big.Int).SetString(text, 10); ok {
					args = append(args, ir.BigInt(typ, n))
				} else {
					args = append(args, ir.Poison(typ))
				}
			}
			c.latest = map[*ir.Value]interp.Value{}
			// A run may end in undefined behaviour: what it computed before still counts.
			_, _ = loaded.Call("f", args, interp.Options{MockExternals: true, Trace: &interp.Tracer{Value: c.check}})
		}
	}
	for _, kind := range []string{"poison", "range", "known bits", "non-zero", "range in context", "condition in context", "implied poison", "implication"} {
		if c.claims[kind] < 100 {
			t.Errorf("only %d claims of kind %q were put to the test", c.claims[kind], kind)
		}
	}
}
