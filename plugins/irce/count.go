package irce

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// A counter is an exit that is known to be taken in a certain iteration.
type counter struct {
	block *ir.Block
	analysis.Count
	isBound bool // the exit may be taken sooner

	// If the count takes a division, it is about distance/stride. Otherwise neither is valid.
	distance, stride expr
}

// counterAt returns the counter of the exit from b, or nil.
func (s *survey) counterAt(b *ir.Block) *counter {
	count, ok := s.ev.ExitCount(s.loop, b)
	if !ok {
		return nil
	}
	c := &counter{block: b, Count: count}
	s.narrowDivision(c)
	rest := []expr{c.BackEdges}
	if c.stride.IsValid() {
		rest = []expr{c.distance, c.stride}
	}
	if !c.BackEdges.IsValid() || slices.ContainsFunc(slices.Concat(rest, c.Needs), s.hasDearDivision) {
		return nil
	}
	return c
}

// narrowDivision makes a count that divides do so in one unsigned word. Being right
// for a loop that ends at once can take a call of a 128-bit division, and such a loop
// may as well keep its checks.
func (s *survey) narrowDivision(c *counter) {
	count := c.BackEdges
	if kind, parts := count.Parts(); kind == analysis.ExprPositive {
		count = parts[0]
	}
	terms := []expr{count}
	if kind, parts := count.Parts(); kind == analysis.ExprSum {
		terms = parts
	}
	for _, term := range terms {
		kind, parts := term.Parts()
		if kind != analysis.ExprDiv || s.isCheapDivision(parts[0], parts[1]) {
			continue
		}
		stride, rest := parts[1], count.Sub(term)
		distance, extra := parts[0].Add(rest.Mul(stride)), int64(0)
		if !s.fitsWord(distance) {
			distance, extra = distance.Sub(stride), 1
		}
		c.Needs = slices.Clone(c.Needs)
		if least := stride.Plus(-1); !s.facts.NonNegative(least) && !slices.ContainsFunc(c.Needs, least.Equal) {
			c.Needs = append(c.Needs, least)
		}
		c.distance, c.stride = s.asWord(distance, c), s.asWord(stride, c)
		c.BackEdges = c.distance.Div(c.stride).Plus(extra)
		return
	}
}

// isCheapDivision reports whether a division is by a constant, and fits in a word.
func (s *survey) isCheapDivision(dividend, divisor expr) bool {
	low, high := s.facts.Bounds(dividend)
	return divisor.BigInt() != nil && low != nil && high != nil &&
		(low.Sign() >= 0 && high.IsUint64() || low.IsInt64() && high.IsInt64())
}

func (s *survey) hasDearDivision(e expr) bool {
	kind, parts := e.Parts()
	if kind == analysis.ExprDiv && !isPowerOfTwo(parts[1]) && !s.isCheapDivision(parts[0], parts[1]) {
		return true
	}
	return slices.ContainsFunc(parts, s.hasDearDivision)
}

func isPowerOfTwo(e expr) bool {
	n, ok := e.Int64()
	return ok && n&(n-1) == 0
}

func (s *survey) fitsWord(e expr) bool {
	low, high := s.facts.Bounds(e)
	return low != nil && high != nil && low.Sign() >= 0 && high.BitLen() <= maxWordBits
}

// asWord returns e as an unsigned word, and adds to c's needs that this loses nothing.
func (s *survey) asWord(e expr, c *counter) expr {
	low, high := s.facts.Bounds(e)
	if (low == nil || low.Sign() < 0) && !slices.ContainsFunc(c.Needs, e.Plus(-1).Equal) {
		c.Needs = append(c.Needs, e)
	}
	if high == nil || high.BitLen() > maxWordBits {
		c.Needs = append(c.Needs, s.ev.Pow2(maxWordBits).Plus(-1).Sub(e))
	}
	if e.BigInt() != nil {
		return e
	}
	return e.Wrap(maxWordBits, false)
}
