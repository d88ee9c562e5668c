package analysis_test

import (
	"math/big"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

const tinyWidth = 3

// tinyRanges returns every range of tinyWidth bits.
func tinyRanges() []analysis.Range {
	all := []analysis.Range{analysis.EmptyRange(tinyWidth)}
	for n := range uint64(1 << (2 * tinyWidth)) {
		all = append(all, analysis.NewRange(tinyWidth, n>>tinyWidth, n))
	}
	return all
}

// memberBits has a bit for each member of a tiny range.
func memberBits(r analysis.Range) (set uint) {
	for n := range uint64(1) << r.Bits() {
		if r.Contains(n) {
			set |= 1 << n
		}
	}
	return set
}

func TestRangeSetsExhaustively(t *testing.T) {
	all := tinyRanges()
	tightest := func(set uint) int {
		best := 1 << tinyWidth
		for _, r := range all {
			if members := memberBits(r); set&^members == 0 {
				best = min(best, bits.OnesCount(members))
			}
		}
		return best
	}
	for _, a := range all {
		x := memberBits(a)
		if memberBits(a.Inverse()) != x^0xff {
			t.Errorf("the inverse of %v is %v", a, a.Inverse())
		}
		for _, b := range all {
			y := memberBits(b)
			if got := memberBits(a.Union(b)); (x|y)&^got != 0 || bits.OnesCount(got) != tightest(x|y) {
				t.Errorf("the union of %v and %v is %v", a, b, a.Union(b))
			}
			if got := memberBits(a.Intersect(b)); x&y&^got != 0 || bits.OnesCount(got) != tightest(x&y) {
				t.Errorf("the intersection of %v and %v is %v", a, b, a.Intersect(b))
			}
			if a.Includes(b) != (y&^x == 0) || a.Overlaps(b) != (x&y != 0) {
				t.Errorf("%v includes %v: %t, overlaps it: %t", a, b, a.Includes(b), a.Overlaps(b))
			}
		}
	}
}

// exactInt reads n as an integer of a width.
func exactInt(n uint64, width int, signed bool) *big.Int {
	if signed {
		return big.NewInt(int64(n) << (64 - width) >> (64 - width))
	}
	return new(big.Int).SetUint64(n << (64 - width) >> (64 - width))
}

func lowBits(n *big.Int) uint64 { return new(big.Int).And(n, new(big.Int).SetUint64(1<<64-1)).Uint64() }

// evaluate returns "x op y", whether it is defined, and whether it is the exact result.
func evaluate(op ir.Op, x, y uint64, width int, signed bool) (n uint64, defined, exact bool) {
	signed = signed && op != ir.UDiv && op != ir.URem && op != ir.LShr || op == ir.SDiv || op == ir.SRem || op == ir.AShr
	a, b, amount := exactInt(x, width, signed), exactInt(y, width, signed), exactInt(y, width, false).Uint64()
	divides, shifts := op >= ir.UDiv && op <= ir.SRem, op >= ir.Shl && op <= ir.AShr
	if divides && amount == 0 || shifts && amount >= uint64(width) {
		return 0, false, false
	}
	switch op {
	case ir.Shl:
		a.Lsh(a, uint(amount))
	case ir.LShr, ir.AShr:
		a.Rsh(a, uint(amount))
	default:
		map[ir.Op]func(x, y *big.Int) *big.Int{
			ir.Add: a.Add, ir.Sub: a.Sub, ir.Mul: a.Mul, ir.UDiv: a.Quo, ir.SDiv: a.Quo,
			ir.URem: a.Rem, ir.SRem: a.Rem, ir.And: a.And, ir.Or: a.Or, ir.Xor: a.Xor,
		}[op](a, b)
	}
	exact = exactInt(lowBits(a), width, signed).Cmp(a) == 0
	return lowBits(a), exact || op != ir.SDiv, exact
}

func TestRangeArithmeticHoldsEveryResult(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 6000 {
		width := []int{1, 2, 4, 8, 32, 63, 64}[random.IntN(7)]
		near := func() uint64 {
			return []uint64{0, 0, 1 << (width - 1), 1 << random.IntN(width), random.Uint64()}[random.IntN(5)] + uint64(random.IntN(9)-4)
		}
		sample := func() (analysis.Range, uint64) {
			r := analysis.NewRange(width, near(), near())
			first, last := r.Bounds()
			for {
				if n := []uint64{first, last, near()}[random.IntN(3)]; r.Contains(n) {
					return r, n
				}
			}
		}
		a, x := sample()
		b, y := sample()
		checkBinary(t, a, b, x, y)
		checkCompare(t, a, b, x, y)
		wide := width + random.IntN(65-width)
		if !a.Cast(ir.ZExt, wide).Contains(lowBits(exactInt(x, width, false))) || !a.Cast(ir.SExt, wide).Contains(lowBits(exactInt(x, width, true))) ||
			!a.Cast(ir.Trunc, 1+random.IntN(width)).Contains(x) {
			t.Fatalf("a cast of %v loses %d", a, x)
		}
	}
}

func checkBinary(t *testing.T, a, b analysis.Range, x, y uint64) {
	for op := ir.Add; op <= ir.Xor; op++ {
		for _, flag := range []ir.Flags{0, ir.NUW, ir.NSW} {
			if flag != 0 && op > ir.Mul && op != ir.Shl {
				continue
			}
			n, defined, exact := evaluate(op, x, y, a.Bits(), flag == ir.NSW)
			if got := a.Binary(op, flag, b); defined && (exact || flag == 0) && !got.Contains(n) {
				t.Fatalf("%s %s of %v and %v is %v, but %d and %d give %d", op, flag, a, b, got, x, y, n)
			}
			if a.NoWrap(op, b)&flag != 0 && !exact {
				t.Fatalf("%s of %v and %v is not %s for %d and %d", op, a, b, flag, x, y)
			}
		}
	}
}

func checkCompare(t *testing.T, a, b analysis.Range, x, y uint64) {
	for p := ir.EQ; p <= ir.SLE; p++ {
		order := exactInt(x, a.Bits(), p.IsSigned()).Cmp(exactInt(y, a.Bits(), p.IsSigned()))
		want := map[string]bool{"eq": order == 0, "ne": order != 0, "gt": order > 0, "ge": order >= 0, "lt": order < 0, "le": order <= 0}[p.String()[len(p.String())-2:]]
		if got, known := a.Compare(p, b); known && got != want {
			t.Fatalf("%v %s %v is not %t for %d and %d", a, p, b, got, x, y)
		}
		if region := analysis.RangeWhere(p, analysis.NewRange(a.Bits(), y, y)); region.Contains(x) != want {
			t.Fatalf("%v is not where x %s %d: see %d", region, p, y, x)
		}
	}
}
