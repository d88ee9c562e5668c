package term

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// A numbered is a term with the value that it has when the variables have theirs, worked out apart from the builder.
type numbered struct {
	*Term
	n uint64
}

func (x numbered) signed() int64 { return int64(x.n) << (64 - x.width) >> (64 - x.width) }

func truthOf(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}

type generator struct {
	*Builder
	random *rand.Rand
	made   map[int][]numbered // by width
	values map[*Term]*Term
}

func (g *generator) operand(width int) numbered {
	n := []uint64{0, 1, 2, 4, ^uint64(0), 1 << (width - 1), g.random.Uint64(), g.random.Uint64()}[g.random.IntN(8)] & (1<<width - 1)
	switch made := g.made[width]; {
	case len(made) > 1 && g.random.IntN(3) > 0:
		return made[len(made)-1-g.random.IntN(min(len(made), 5))]
	case g.random.IntN(3) > 0:
		return numbered{g.Int(width, int64(n)), n}
	}
	variable := g.Apply(fmt.Sprint(len(g.values)), width)
	g.values[variable], g.made[width] = g.Int(width, int64(n)), append(g.made[width], numbered{variable, n})
	return numbered{variable, n}
}

func (g *generator) next() (*Term, uint64) {
	widths := []int{1, 4, 8, 8, 12}
	width, other := widths[g.random.IntN(5)], widths[g.random.IntN(5)]
	x, y, c, d := g.operand(width), g.operand(width), g.operand(Bool), g.operand(Bool)
	picked := map[uint64]uint64{1: x.n, 0: y.n}[c.n]
	switch kind := g.random.IntN(23); {
	case kind <= 1:
		return g.Add(x.Term, y.Term), x.n + y.n
	case kind <= 3:
		return g.Sub(x.Term, y.Term), x.n - y.n
	case kind == 4:
		return g.Mul(x.Term, y.Term), x.n * y.n
	case kind == 5:
		return g.And(x.Term, y.Term), x.n & y.n
	case kind == 6:
		return g.Or(x.Term, y.Term), x.n | y.n
	case kind == 7:
		return g.Xor(x.Term, y.Term), x.n ^ y.n
	case kind == 8:
		return g.Shl(x.Term, y.Term), x.n << y.n
	case kind == 9:
		return g.LShr(x.Term, y.Term), x.n >> y.n
	case kind == 10:
		return g.AShr(x.Term, y.Term), uint64(x.signed() >> y.n)
	case kind == 11 && y.n != 0:
		return g.Add(g.UDiv(x.Term, y.Term), g.SRem(x.Term, y.Term)), x.n/y.n + uint64(x.signed()%y.signed())
	case kind == 12 && y.n != 0:
		return g.Add(g.SDiv(x.Term, y.Term), g.URem(x.Term, y.Term)), uint64(x.signed()/y.signed()) + x.n%y.n
	case kind == 13:
		return g.Same(x.Term, y.Term), truthOf(x.n == y.n)
	case kind == 14:
		return g.Less(x.Term, y.Term, false), truthOf(x.n < y.n)
	case kind == 15:
		return g.Less(x.Term, y.Term, true), truthOf(x.signed() < y.signed())
	case kind == 16:
		return g.Resize(x.Term, other, true), uint64(x.signed())
	case kind == 17:
		return g.Resize(x.Term, other, false), x.n
	case kind == 18:
		both, low := g.Concat(x.Term, y.Term), g.random.IntN(width+1)
		return g.Extract(both, low, min(other, 2*width-low)), (x.n<<width | y.n) >> low
	case kind == 19:
		return g.Given(g.Eq(d.Term, g.Truth(d.n == 1)), x.Term), x.n
	case kind == 20:
		return g.Choose(g.Eq(d.Term, g.Truth(d.n == 1)), Case{c.Term, x.Term}, Case{g.Not(c.Term), y.Term}), picked
	}
	return g.Ite(c.Term, x.Term, y.Term), picked
}

func TestSimplifyingKeepsValues(t *testing.T) {
	for seed := range uint64(1500) {
		g := &generator{NewBuilder(), rand.New(rand.NewPCG(seed, 0)), map[int][]numbered{}, map[*Term]*Term{}}
		for step := range 60 {
			term, n := g.next()
			n &= 1<<term.width - 1
			if got := g.Substitute(g.values)(term).value; got == nil || got.Uint64() != n {
				t.Fatalf("seed %d, step %d: got %v, want %d\n%s", seed, step, got, n, g.Script(Query{Wanted: []*Term{term}}).Text)
			}
			g.made[term.width] = append(g.made[term.width], numbered{term, n})
		}
	}
}

func TestNestingOfChoicesDoesNotMatter(t *testing.T) {
	b := NewBuilder()
	care, p, q := b.Apply("care", Bool), b.Apply("p", Bool), b.Apply("q", Bool)
	x, y := b.Apply("x", 8), b.Apply("y", 8)
	inner := b.Choose(care, Case{q, x}, Case{b.Not(q), y})
	nested := b.Choose(care, Case{p, inner}, Case{b.Not(p), y})
	flat := b.Choose(care, Case{b.Unless(care, p), y}, Case{b.All(q, care, p), x}, Case{b.Unless(b.And(care, p), q), y})
	if nested != flat {
		t.Error("a phi and two selects differ")
	}
	if b.And(b.Eq(x, b.Int(8, 1)), b.Eq(x, b.Int(8, 2))) != b.False {
		t.Error("two cases of a switch do not exclude each other")
	}
}

// In the order in which the atoms are first seen, this function has no small diagram.
func TestLargeDiagramsBecomeAtoms(t *testing.T) {
	const pairs = 40
	b := NewBuilder()
	bit := func(i int) *Term { return b.Apply(fmt.Sprint(i), Bool) }
	values, some := map[*Term]*Term{}, b.False
	for i := range 2 * pairs {
		values[bit(i)] = b.Truth(i < pairs)
		b.Not(bit(i))
	}
	for i := range pairs {
		some = b.Or(some, b.And(bit(i), bit(pairs+i)))
	}
	if b.Substitute(values)(some) != b.False {
		t.Error("no pair holds, but the disjunction does")
	}
	values[bit(pairs+7)] = b.True
	if b.Substitute(values)(some) != b.True {
		t.Error("a pair holds, but the disjunction does not")
	}
}
