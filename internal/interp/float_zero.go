package interp

import "github.com/llpass/llpass/framework/ir"

// looseZeros compiles the freedom of nsz: a sign that comes from a zero is the implementation's to choose.
func (c *compiler) looseZeros(v *ir.Value) {
	t := v.Type().Scalar()
	if !t.IsFloat() {
		return
	}
	const anyZero = negativeZero | positiveZero
	m, f := c.m, formatOf(t)
	for i := range lanes(v.Type()) {
		result := c.spanAt(c.lane(v, i), t)
		signGiver := result
		if v.Op() == ir.FDiv || v.Intrinsic() == "llvm.copysign" {
			signGiver = c.spanAt(c.lane(v.Arg(1), i), t)
		}
		c.do(func(r []cell) {
			cells := result.of(r)
			if !allDefined(cells) || !f.isIn(cells, anyZero) && !f.isIn(signGiver.of(r), anyZero) {
				return
			}
			flip := m.choose(func() []uint64 { return nil }) & 1
			cells[len(cells)-1].bits ^= flip << ((f.width - 1) % 64)
		})
	}
}
