package interp

import (
	"math/big"

	"github.com/llpass/llpass/framework/ir"
)

// An operation is a pure function of up to three scalars, any of which makes it poison.
type operation struct {
	widths []int // of the operands
	result int   // its width

	// exact takes unsigned numbers, which it must not modify. It returns any number,
	// which is wrapped to fit, or nil for poison.
	exact func(x []*big.Int) *big.Int

	// quick, if set, does the same where operands and result have at most 64 bits.
	quick func(x, y, z uint64) cell

	// blur is given the bits of the result that were seen to vary with undef operands, and
	// returns all that may. Without it, any undef operand makes the whole result undef.
	blur func(varying *big.Int, bits, undef []*big.Int) *big.Int

	// guard, if set, looks for undefined behaviour first.
	guard func(operands [][]cell)
}

func (o *operation) apply(result []cell, operands ...[]cell) {
	if o.guard != nil {
		o.guard(operands)
	}
	defined := true
	for _, operand := range operands {
		if anyPoison(operand) {
			fill(result, poison)
			return
		}
		defined = defined && allDefined(operand)
	}
	bits, undef := make([]*big.Int, len(operands)), make([]*big.Int, len(operands))
	for i, operand := range operands {
		bits[i], undef[i] = joinCells(operand)
	}
	var value, unknown *big.Int
	switch {
	case defined:
		value, unknown = o.exact(bits), new(big.Int)
	case o.blur == nil:
		value, unknown = new(big.Int), ones(o.result)
	default:
		value, unknown = o.explore(bits, undef)
	}
	if value == nil {
		fill(result, poison)
		return
	}
	value, unknown = wrap(value, o.result), wrap(unknown, o.result)
	for i := range result {
		result[i] = cell{word(value, i) &^ word(unknown, i), word(unknown, i)}
	}
}

// explore tries the extremes, signed and unsigned, that undef operands may take.
// If any of them makes poison, so does the operation.
func (o *operation) explore(bits, undef []*big.Int) (value, unknown *big.Int) {
	trials := [][]*big.Int{nil}
	for i := range bits {
		extremes := []*big.Int{bits[i]}
		if undef[i].Sign() != 0 {
			highest, top := new(big.Int).Or(bits[i], undef[i]), o.widths[i]-1
			extremes = append(extremes, highest)
			if undef[i].Bit(top) == 1 {
				extremes = append(extremes, new(big.Int).SetBit(bits[i], top, 1), new(big.Int).SetBit(highest, top, 0))
			}
		}
		var longer [][]*big.Int
		for _, trial := range trials {
			for _, x := range extremes {
				longer = append(longer, append(trial[:i:i], x))
			}
		}
		trials = longer
	}
	varying := new(big.Int)
	for _, trial := range trials {
		x := o.exact(trial)
		if x == nil {
			return nil, nil
		}
		if value == nil {
			value = x
		}
		varying.Or(varying, new(big.Int).Xor(x, value))
	}
	return value, o.blur(wrap(varying, o.result), bits, undef)
}

// blurNothing suits operations that only move and combine bits.
func blurNothing(varying *big.Int, _, _ []*big.Int) *big.Int { return varying }

func blurCarries(varying *big.Int, _, undef []*big.Int) *big.Int {
	return varying.Or(varying, undef[0]).Or(varying, undef[1])
}

// blurUpward suits products, whose low bits do not depend on high ones.
func blurUpward(varying *big.Int, _, _ []*big.Int) *big.Int {
	return varying.Or(varying, new(big.Int).Neg(varying))
}

func blurDownward(varying *big.Int, _, _ []*big.Int) *big.Int { return ones(varying.BitLen()) }

func ones(width int) *big.Int {
	one := big.NewInt(1)
	return new(big.Int).Sub(new(big.Int).Lsh(one, uint(width)), one)
}

// wrap returns x modulo 2 to the power of width.
func wrap(x *big.Int, width int) *big.Int {
	if x.Sign() >= 0 && x.BitLen() <= width {
		return x
	}
	return new(big.Int).And(x, ones(width))
}

// signed reads an unsigned number of the given width as two's complement.
func signed(x *big.Int, width int) *big.Int {
	if x.Bit(width-1) == 0 {
		return x
	}
	return new(big.Int).Sub(x, new(big.Int).Lsh(big.NewInt(1), uint(width)))
}

func fitsUnsigned(x *big.Int, width int) bool { return x.Sign() >= 0 && x.BitLen() <= width }

func fitsSigned(x *big.Int, width int) bool { return signed(wrap(x, width), width).Cmp(x) == 0 }

func bigBool(b bool) *big.Int { return new(big.Int).SetUint64(boolCell(b).bits) }

// arithmetic does an operation on numbers without bounds.
func arithmetic(op ir.Op, x, y *big.Int) *big.Int {
	z := new(big.Int)
	switch op {
	case ir.Add:
		return z.Add(x, y)
	case ir.Sub:
		return z.Sub(x, y)
	case ir.Mul:
		return z.Mul(x, y)
	case ir.UDiv, ir.SDiv:
		return z.Quo(x, y)
	case ir.URem, ir.SRem:
		return z.Rem(x, y)
	case ir.Shl:
		return z.Lsh(x, uint(y.Uint64()))
	case ir.LShr, ir.AShr:
		return z.Rsh(x, uint(y.Uint64()))
	case ir.And:
		return z.And(x, y)
	case ir.Or:
		return z.Or(x, y)
	}
	return z.Xor(x, y)
}

// integerOperation is the definition of the binary instructions on integers.
func integerOperation(op ir.Op, flags ir.Flags, width int) *operation {
	o := &operation{widths: []int{width, width}, result: width, blur: blurNothing}
	isShift := op == ir.Shl || op == ir.LShr || op == ir.AShr
	switch op {
	case ir.Add, ir.Sub:
		o.blur = blurCarries
	case ir.Mul:
		o.blur = blurUpward
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
		o.guard = func(operands [][]cell) { checkDivision(op, width, operands[0], operands[1]) }
		if o.blur = blurDownward; op == ir.URem {
			o.blur = func(_ *big.Int, bits, undef []*big.Int) *big.Int {
				return ones(max(bits[1].BitLen(), undef[1].BitLen()))
			}
		} else if op == ir.SRem {
			o.blur = nil
		}
	}
	o.exact = func(operands []*big.Int) *big.Int {
		x, y := operands[0], operands[1]
		signedX, signedY := signed(x, width), signed(y, width)
		if isShift {
			if signedY = y; y.Cmp(big.NewInt(int64(width))) >= 0 {
				return nil
			}
		}
		if op == ir.SDiv || op == ir.SRem || op == ir.AShr {
			x, y = signedX, signedY
		}
		result := arithmetic(op, x, y)
		switch {
		case flags&ir.NUW != 0 && !fitsUnsigned(result, width),
			flags&ir.NSW != 0 && !fitsSigned(arithmetic(op, signedX, signedY), width),
			flags&ir.Disjoint != 0 && arithmetic(ir.And, x, y).Sign() != 0,
			flags&ir.Exact != 0 && isShift && arithmetic(ir.Shl, result, y).Cmp(x) != 0,
			flags&ir.Exact != 0 && !isShift && arithmetic(ir.Mul, result, y).Cmp(x) != 0:
			return nil
		}
		return result
	}
	return o
}

// checkDivision stops if the operands may be ones that a division is not defined for.
func checkDivision(op ir.Op, width int, dividend, divisor []cell) {
	y, yUndef := joinCells(divisor)
	switch {
	case anyPoison(divisor):
		stop(Undefined, "division by poison")
	case y.Sign() == 0 && yUndef.Sign() != 0:
		stop(Undefined, "division by undef")
	case y.Sign() == 0:
		stop(Undefined, "division by zero")
	case op == ir.UDiv || op == ir.URem || y.Or(y, yUndef).Cmp(ones(width)) != 0:
		return
	}
	x, xUndef := joinCells(dividend)
	if anyPoison(dividend) || wrap(x, width-1).Sign() == 0 && x.Bit(width-1)|xUndef.Bit(width-1) == 1 {
		stop(Undefined, "signed division overflows")
	}
}

// comparison is the definition of icmp.
func comparison(pred ir.Pred, flags ir.Flags, width int) *operation {
	o := &operation{widths: []int{width, width}, result: 1, blur: blurNothing}
	if pred.IsEquality() {
		o.blur = func(_ *big.Int, bits, undef []*big.Int) *big.Int {
			differ := new(big.Int).Xor(bits[0], bits[1])
			return bigBool(differ.AndNot(differ, undef[0]).AndNot(differ, undef[1]).Sign() == 0)
		}
	}
	o.exact = func(operands []*big.Int) *big.Int {
		x, y := operands[0], operands[1]
		if flags&ir.SameSign != 0 && x.Bit(width-1) != y.Bit(width-1) {
			return nil
		}
		if pred.IsSigned() {
			x, y = signed(x, width), signed(y, width)
		}
		order := x.Cmp(y)
		switch pred {
		case ir.EQ:
			return bigBool(order == 0)
		case ir.NE:
			return bigBool(order != 0)
		case ir.ULT, ir.SLT:
			return bigBool(order < 0)
		case ir.ULE, ir.SLE:
			return bigBool(order <= 0)
		case ir.UGT, ir.SGT:
			return bigBool(order > 0)
		}
		return bigBool(order >= 0)
	}
	return o
}

// resizing is the definition of trunc, zext and sext.
func resizing(op ir.Op, flags ir.Flags, from, to int) *operation {
	return &operation{widths: []int{from}, result: to, blur: blurNothing, exact: func(operands []*big.Int) *big.Int {
		x := operands[0]
		switch {
		case flags&ir.NUW != 0 && !fitsUnsigned(x, to),
			flags&ir.NSW != 0 && !fitsSigned(signed(x, from), to),
			flags&ir.NNeg != 0 && x.Bit(from-1) == 1:
			return nil
		case op == ir.SExt:
			return signed(x, from)
		}
		return x
	}}
}

// offsetPointer is the definition of one step of a getelementptr, which adds
// index*scale to p, computing in the given width.
func (m *machine) offsetPointer(flags ir.Flags, width int, p cell, index []cell, indexWidth int, scale uint64) cell {
	if p.isPoison() || anyPoison(index) {
		return poison
	}
	if p.undef != 0 || !allDefined(index) {
		if flags != 0 {
			return poison
		}
		return cell{undef: lowBits(width)}
	}
	if flags == 0 || indexWidth <= 64 && index[0].bits == 0 {
		offset := uint64(signExtend(index[0].bits, min(indexWidth, 64))) * scale
		return cell{bits: (p.bits + offset) & lowBits(width)}
	}
	raw, _ := joinCells(index)
	given, size, address := signed(raw, indexWidth), new(big.Int).SetUint64(scale), new(big.Int).SetUint64(p.bits)
	n := wrap(given, width)
	offset := arithmetic(ir.Mul, signed(n, width), size)
	sum := arithmetic(ir.Add, address, offset)
	if flags&ir.NUSW != 0 && (!fitsSigned(given, width) || !fitsSigned(offset, width) || !fitsUnsigned(sum, width)) {
		return poison
	}
	if flags&ir.NUW != 0 && (!fitsUnsigned(raw, width) || !fitsUnsigned(address.Add(address, arithmetic(ir.Mul, n, size)), width)) {
		return poison
	}
	result := wrap(sum, width).Uint64()
	if flags&ir.InBounds != 0 && result != p.bits && m.options.Rigor != Lenient {
		// The size of an object that is long gone is not known, and no access gets through anyway.
		if o := m.owner(p.bits); p.bits == 0 || o != nil && max(p.bits-o.base, result-o.base) > o.size {
			return poison
		}
	}
	return cell{bits: result}
}
