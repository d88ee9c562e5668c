package symbolic_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/llpass/llpass/internal/algebra/poly"
	"github.com/llpass/llpass/internal/algebra/symbolic"
)

var worlds = flag.Uint64("worlds", 200, "how many sets of facts to enumerate")

// A point gives a value to two leaves of four bits, one signed and one not, and to a counter.
type point [3]int64

// A term is a polynomial, beside what it should come to by plain arithmetic.
type term struct {
	p  poly.Poly
	at func(point) int64
}

// A world is a table with few enough values to try them all.
type world struct {
	*rand.Rand
	table symbolic.Table
	roots []term
}

func newWorld(seed uint64) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 0))}
	signed, unsigned := symbolic.Window{Bits: 4, Signed: true}, symbolic.Window{Bits: 4}
	for i, p := range []poly.Poly{
		w.table.NewLeaf(0, signed, signed.Interval()),
		w.table.NewLeaf(1, unsigned, unsigned.Interval()),
		poly.Of(w.table.NewCounter(2)),
	} {
		w.roots = append(w.roots, term{p, func(at point) int64 { return at[i] }})
	}
	return w
}

func floor(n, d int64) int64 {
	d = max(d, 1)
	return (n - (n%d+d)%d) / d
}

func wrap(n int64, w symbolic.Window) int64 {
	if w.Signed {
		return n << (64 - w.Bits) >> (64 - w.Bits)
	}
	return n & (1<<w.Bits - 1)
}

// term returns a random term over the given roots.
func (w *world) term(roots []term, depth int) term {
	if depth == 0 {
		return roots[w.IntN(len(roots))]
	}
	t, x, y := &w.table, w.term(roots, depth-1), w.term(roots, w.IntN(depth))
	n := []int64{-16, -8, -2, -1, 1, 1, 2, 3, 4, 7, 8, 15}[w.IntN(12)]
	switch w.IntN(13) {
	case 0, 1:
		return term{x.p.Plus(n), func(at point) int64 { return x.at(at) + n }}
	case 2:
		return term{x.p.Add(y.p), func(at point) int64 { return x.at(at) + y.at(at) }}
	case 3, 4:
		return term{x.p.Sub(y.p), func(at point) int64 { return x.at(at) - y.at(at) }}
	case 5:
		return term{x.p.Mul(y.p), func(at point) int64 { return x.at(at) * y.at(at) }}
	case 6:
		return term{x.p.Mul(poly.N(n)), func(at point) int64 { return x.at(at) * n }}
	case 7:
		return term{t.Floor(x.p, poly.N(n)), func(at point) int64 { return floor(x.at(at), n) }}
	case 8:
		return term{t.Floor(x.p, y.p), func(at point) int64 { return floor(x.at(at), y.at(at)) }}
	case 9:
		return term{t.Max(x.p, y.p), func(at point) int64 { return max(x.at(at), y.at(at)) }}
	case 10:
		return term{t.Min(x.p, y.p), func(at point) int64 { return min(x.at(at), y.at(at)) }}
	}
	window := symbolic.Window{Bits: []int{2, 4, 4, 6}[w.IntN(4)], Signed: w.IntN(2) == 0}
	return term{t.Wrap(x.p, window), func(at point) int64 { return wrap(x.at(at), window) }}
}

// evaluate works p out from the definitions of its atoms.
func (w *world) evaluate(p poly.Poly, at point) int64 {
	var sum int64
	for _, t := range p {
		product, _ := t.Coef.Int64()
		for _, x := range t.Vars() {
			product *= w.evaluateAtom(w.table.Atom(x), at)
		}
		sum += product
	}
	return sum
}

func (w *world) evaluateAtom(a *symbolic.Atom, at point) int64 {
	switch a.Kind {
	case symbolic.Wrap:
		return wrap(w.evaluate(a.Arg, at), a.Window)
	case symbolic.Floor:
		return floor(w.evaluate(a.Arg, at), w.evaluate(a.Divisor, at))
	case symbolic.Positive:
		return max(w.evaluate(a.Arg, at), 0)
	}
	i, _ := a.Owner.(int)
	return at[i]
}

// context returns random facts and a limit on the counter, with the points at which they hold.
func (w *world) context() (*symbolic.Context, []term, []point) {
	var facts []symbolic.Fact
	var terms []term
	for range w.IntN(4) {
		fact := w.term(w.roots, 1+w.IntN(2))
		facts = append(facts, symbolic.Fact{P: fact.p, NonZero: w.IntN(5) == 0})
		terms = append(terms, fact)
	}
	limit := w.term(w.roots[:2], w.IntN(2))
	var points []point
	for i := range int64(16 * 16 * 20) {
		at := point{i%16 - 8, i / 16 % 16, i / 256}
		holds := at[2] <= limit.at(at)
		for j, fact := range terms {
			n := fact.at(at)
			holds = holds && (facts[j].NonZero && n != 0 || !facts[j].NonZero && n >= 0)
		}
		if holds {
			points = append(points, at)
		}
	}
	return w.table.NewContext(facts, func(*symbolic.Atom) []poly.Poly { return []poly.Poly{limit.p} }), terms, points
}

func TestAgainstEnumeration(t *testing.T) {
	var truths, proofs int
	for seed := range *worlds {
		w := newWorld(seed)
		c, facts, points := w.context()
		if len(points) == 0 {
			continue
		}
		for range 4 {
			// Questions made of the facts are the ones that have proofs.
			q := w.term(slices.Concat(w.roots, facts, facts), 1+w.IntN(2))
			if !q.p.Valid() {
				continue
			}
			least := w.check(t, seed, c, q, points)
			if c.NonNegative(q.p.Plus(-least - 1)) {
				t.Fatalf("seed %d: %v is proved to exceed %d, which it reaches", seed, q.p, least)
			}
			truths++
			if c.NonNegative(q.p.Plus(-least)) {
				proofs++
			}
		}
	}
	t.Logf("%d of %d least values were proved", proofs, truths)
	if proofs < truths*3/4 {
		t.Error("the prover has become too weak")
	}
}

// check holds each claim about q against every point, and returns the least value of q.
func (w *world) check(t *testing.T, seed uint64, c *symbolic.Context, q term, points []point) int64 {
	t.Helper()
	counter, _ := symbolic.Single(w.roots[2].p)
	everywhere, here, simple := w.table.Interval(q.p), c.Interval(q.p), c.Simplify(q.p)
	residue, atThree := w.table.Residue(q.p, 4), w.table.Replace(q.p, counter, poly.N(3))
	plain, needs := c.Unwrap(q.p, []poly.Var{0, counter}[seed%2])
	least := q.at(points[0])
	for _, at := range points {
		want := q.at(at)
		least = min(least, want)
		needsFail := slices.ContainsFunc(needs, func(p poly.Poly) bool { return !p.Valid() || w.evaluate(p, at) < 0 })
		var wrong string
		switch {
		case w.evaluate(q.p, at) != want:
			wrong = "the polynomial"
		case !everywhere.Allows(poly.IntOf(want)) || !here.Allows(poly.IntOf(want)):
			wrong = "Interval"
		case w.evaluate(simple, at) != want:
			wrong = "Simplify"
		case residue.Valid() && (w.evaluate(residue, at)-want)%16 != 0:
			wrong = "Residue"
		case atThree.Valid() && w.evaluate(atThree, at) != q.at(point{at[0], at[1], 3}):
			wrong = "Replace"
		case plain.Valid() && !needsFail && w.evaluate(plain, at) != want:
			wrong = "Unwrap"
		default:
			continue
		}
		t.Fatalf("seed %d: %s is wrong for %v, which is %d at %v", seed, wrong, q.p, want, at)
	}
	return least
}
