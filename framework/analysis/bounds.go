package analysis

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// RangeOf returns a range that holds v unless v is poison; for a vector, each of its
// lanes. It reports false if those are not integers of at most 64 bits.
func RangeOf(v *ir.Value) (Range, bool) {
	if trackedWidth(v) == 0 {
		return Range{}, false
	}
	return boundsOf(v, nil).Range, true
}

// KnownBitsOf returns the bits that v has unless it is poison; for a vector, in each
// lane. It knows nothing of values other than integers of at most 64 bits.
func KnownBitsOf(v *ir.Value) KnownBits {
	if trackedWidth(v) == 0 {
		return KnownBits{}
	}
	return boundsOf(v, nil).KnownBits
}

// RangeAt is [RangeOf] just before the instruction at, which also heeds the nearest
// branches and assumptions that lead there. With a nil dom it looks back only as far
// as blocks have one predecessor, which suits a pass that is changing edges.
func RangeAt(v, at *ir.Value, dom *ir.Dominators) (Range, bool) {
	if trackedWidth(v) == 0 {
		return Range{}, false
	}
	var buffer [maxPremises]premise
	return boundsOf(v, premisesAt(buffer[:0], at, dom)).Range, true
}

// KnownBitsAt is to [KnownBitsOf] what [RangeAt] is to RangeOf.
func KnownBitsAt(v, at *ir.Value, dom *ir.Dominators) KnownBits {
	if trackedWidth(v) == 0 {
		return KnownBits{}
	}
	var buffer [maxPremises]premise
	return boundsOf(v, premisesAt(buffer[:0], at, dom)).KnownBits
}

// trackedWidth returns the width of v's lanes if ranges can describe them, and otherwise 0.
func trackedWidth(v *ir.Value) int {
	if t := v.Type().Scalar(); t.IsInt() && t.Bits() <= 64 {
		return t.Bits()
	}
	return 0
}

// intBounds describes a value in two ways, each of which sharpens the other. The range is never empty.
type intBounds struct {
	Range
	KnownBits
}

func unbounded(width int) intBounds { return intBounds{Range: FullRange(width)} }

func exactBounds(n uint64, width int) intBounds {
	return intBounds{NewRange(width, n, n), exactBits(n, width)}
}

// narrow adds knowledge. A contradiction means poison or dead code, and is ignored.
func (b intBounds) narrow(r Range, k KnownBits) intBounds {
	k = KnownBits{b.Zero | k.Zero, b.One | k.One}
	r = b.Intersect(r).Intersect(k.bounds(b.Bits()))
	lead := leadingBits(r)
	k = KnownBits{k.Zero | lead.Zero, k.One | lead.One}
	if r.empty || k.Zero&k.One != 0 {
		return b
	}
	return intBounds{r, k}
}

func (b intBounds) within(r Range) intBounds { return b.narrow(r, KnownBits{}) }

func (b intBounds) and(other intBounds) intBounds { return b.narrow(other.Range, other.KnownBits) }

func (b intBounds) or(other intBounds) intBounds {
	return intBounds{b.Union(other.Range), b.either(other.KnownBits)}
}

func (b intBounds) compare(p ir.Pred, other intBounds) (result, known bool) {
	if p.IsEquality() && b.Zero&other.One|b.One&other.Zero != 0 {
		return p == ir.NE, true
	}
	return b.Compare(p, other.Range)
}

const (
	boundsDepth  = 6
	boundsBudget = 32 // instructions that one question looks at
)

// A boundsSearch walks from a value to those that it is made of.
type boundsSearch struct {
	budget int
	path   Path
}

func boundsOf(v *ir.Value, given []premise) intBounds {
	search := boundsSearch{budget: boundsBudget}
	if len(given) == 0 {
		return search.of(v, nil, boundsDepth)
	}
	relations := make([]relation, 0, 2*maxRelations)
	for _, p := range given {
		var buffer [maxRelations]relation
		relations = append(relations, p.relations(buffer[:0], logicDepth)...)
	}
	return search.of(v, relations, boundsDepth)
}

func (s *boundsSearch) of(v *ir.Value, given []relation, depth int) intBounds {
	width := trackedWidth(v)
	if v.IsConst() {
		if n, ok := v.Splat().Uint64(); ok {
			return exactBounds(n, width)
		}
		return unbounded(width)
	}
	b, isFinal := s.onPath(v, depth)
	s.budget--
	if !isFinal && depth > 0 && s.budget > 0 && v.IsInstr() {
		b = s.derive(b, v, given, depth-1)
	}
	return s.applyRelations(b, v, given)
}

// derive narrows b by what the instruction v does.
func (s *boundsSearch) derive(b intBounds, v *ir.Value, given []relation, depth int) intBounds {
	width := b.Bits()
	switch op := v.Op(); op {
	case ir.Trunc, ir.ZExt, ir.SExt:
		if from := trackedWidth(v.Arg(0)); from != 0 {
			x := s.of(v.Arg(0), given, depth)
			if v.Has(ir.NNeg) {
				x = x.narrow(FullRange(from), KnownBits{Zero: x.signBit()})
			}
			return b.narrow(x.Cast(op, width), x.cast(op, from, width))
		}
	case ir.ICmp:
		if result, known := s.decideOnPath(v, depth); known {
			return truthBounds(result)
		}
	case ir.Select:
		if arm := s.chosenArm(v, depth); arm != nil {
			return s.of(arm, given, depth).and(b)
		}
		x := s.armOf(v, true, given, depth).or(s.armOf(v, false, given, depth))
		return b.narrow(x.Range, x.KnownBits)
	case ir.Freeze:
		if !MayBeUndefined(v.Arg(0)) {
			return s.of(v.Arg(0), given, depth)
		}
	case ir.Phi:
		path := s.path
		s.path = Path{}
		b = s.derivePhi(b, v, min(depth, 2))
		s.path = path
	case ir.Call:
		return s.deriveIntrinsic(b, v, given, depth)
	default:
		if op.IsBinary() {
			x, y := s.of(v.Arg(0), given, depth), s.of(v.Arg(1), given, depth)
			return b.narrow(x.Binary(op, v.Flags(), y.Range), x.binary(op, y.KnownBits, width))
		}
	}
	return b
}

// armOf returns the bounds of one arm of a Select when it is chosen.
func (s *boundsSearch) armOf(v *ir.Value, holds bool, given []relation, depth int) intBounds {
	arm := v.Arg(2)
	if holds {
		arm = v.Arg(1)
	}
	b := s.of(arm, given, depth)
	// An undef may be one thing in the condition and another in the arm.
	if chosen := s.applyPremise(b, arm, premise{v.Arg(0), ir.Bool(holds), true}); chosen != b && !MayBeUndefined(arm) {
		return chosen
	}
	return b
}

// derivePhi takes no premises and no path: they speak of this trip round a loop, and an input may come from the last.
func (s *boundsSearch) derivePhi(b intBounds, phi *ir.Value, depth int) intBounds {
	const mostInputs = 64
	if phi.NumArgs() > mostInputs {
		return b
	}
	all, seen := b, false
	var rises, falls, risesUnsigned bool
	steady := uint64(1<<64 - 1) // the low bits that no step changes
	for _, input := range phi.Args() {
		if input == nil {
			return b
		}
		if input == phi || input.Op() == ir.ConstPoison {
			continue
		}
		if base, step, ok := splitConstantAdd(input); ok && base == phi && input.Flags()&(ir.NSW|ir.NUW) != 0 {
			negative := step&b.signBit() != 0
			rises = rises || input.Has(ir.NSW) && !negative
			falls = falls || input.Has(ir.NSW) && negative
			risesUnsigned = risesUnsigned || !input.Has(ir.NSW)
			steady &= 1<<bits.TrailingZeros64(step) - 1
			continue
		}
		x := s.of(input, nil, depth)
		if seen {
			x = x.or(all)
		}
		if all, seen = x, true; all.IsFull() && all.known() == 0 {
			return b
		}
	}
	r := all.Range
	switch {
	case rises && falls || risesUnsigned && (rises || falls):
		r = FullRange(b.Bits())
	case rises:
		r = RangeWhere(ir.SGE, r)
	case falls:
		r = RangeWhere(ir.SLE, r)
	case risesUnsigned:
		r = RangeWhere(ir.UGE, r)
	}
	return b.narrow(r, KnownBits{all.Zero & steady, all.One & steady})
}

// splitConstantAdd takes "add x, n" apart.
func splitConstantAdd(v *ir.Value) (x *ir.Value, n uint64, ok bool) {
	if v.Op() != ir.Add {
		return nil, 0, false
	}
	n, ok = v.Arg(1).Splat().Uint64()
	return v.Arg(0), n, ok
}

func (s *boundsSearch) deriveIntrinsic(b intBounds, v *ir.Value, given []relation, depth int) intBounds {
	width := b.Bits()
	arg := func(i int) intBounds { return s.of(v.Arg(i), given, depth) }
	if p, ok := extremeOrder(v.Intrinsic()); ok {
		x, y := arg(0), arg(1)
		return b.narrow(x.Union(y.Range), x.either(y.KnownBits)).within(RangeWhere(p, x.Range)).within(RangeWhere(p, y.Range))
	}
	switch v.Intrinsic() {
	case "llvm.uadd.sat":
		r, _ := arg(0).saturateUnsigned(ir.Add, arg(1).Range)
		return b.within(r)
	case "llvm.usub.sat":
		r, _ := arg(0).saturateUnsigned(ir.Sub, arg(1).Range)
		return b.within(r)
	case "llvm.abs":
		x := arg(0)
		most := max(uint64(max(x.SMax(), 0)), -uint64(min(x.SMin(), 0)))
		if v.NumCallArgs() > 1 && v.Arg(1) == ir.Bool(true) {
			most = min(most, b.signBit()-1)
		}
		return b.within(NewRange(width, 0, most))
	case "llvm.ctpop":
		x := arg(0)
		return b.within(NewRange(width, uint64(bits.OnesCount64(x.One)), uint64(width-bits.OnesCount64(x.Zero))))
	case "llvm.ctlz", "llvm.cttz":
		if v.NumCallArgs() > 1 && v.Arg(1) == ir.Bool(true) || !arg(0).Contains(0) {
			return b.within(NewRange(width, 0, uint64(width-1)))
		}
		return b.within(NewRange(width, 0, uint64(width)))
	case "llvm.scmp", "llvm.ucmp":
		return b.within(NewRange(width, b.mask(), 1))
	case "llvm.expect":
		return arg(0)
	}
	return b
}

// declaredBounds reads !range and the range attribute.
func declaredBounds(v *ir.Value, width int) intBounds {
	b := unbounded(width)
	switch v.Op() {
	case ir.Param:
		return attrBounds(b, v.Attrs())
	case ir.Call, ir.Invoke:
		b = attrBounds(b, v.ResultAttrs())
		if g := v.CalledFunc(); g != nil {
			b = attrBounds(b, g.Address().ResultAttrs())
		}
	case ir.Load:
	default:
		return b
	}
	pairs := v.Meta("range")
	if pairs.IsNil() {
		return b
	}
	all := EmptyRange(width)
	for i := 0; i+1 < pairs.Len(); i += 2 {
		first, end := pairs.At(i).Const(), pairs.At(i+1).Const()
		if first == nil || end == nil || first.Op() != ir.ConstInt || end.Op() != ir.ConstInt {
			return b
		}
		low, _ := first.Uint64()
		high, _ := end.Uint64()
		all = all.Union(NewRange(width, low, high-1))
	}
	return b.within(all)
}

func attrBounds(b intBounds, attrs ir.Attrs) intBounds {
	text, ok := attrs.Get("range") // "i8 0, 2"
	if !ok {
		return b
	}
	_, text, _ = strings.Cut(text, " ")
	low, high, _ := strings.Cut(text, ",")
	first, firstOK := parseBound(low)
	end, endOK := parseBound(high)
	if !firstOK || !endOK {
		return b
	}
	return b.within(NewRange(b.Bits(), first, end-1))
}

func parseBound(text string) (uint64, bool) {
	digits, negative := strings.CutPrefix(strings.TrimSpace(text), "-")
	n, err := strconv.ParseUint(digits, 10, 64)
	if negative {
		n = -n
	}
	return n, err == nil
}

// IsNonZero reports whether the integer or pointer v is sure not to be zero or null, unless it is poison.
func IsNonZero(v *ir.Value) bool {
	if trackedWidth(v) != 0 {
		b := boundsOf(v, nil)
		return !b.Contains(0) || b.One != 0
	}
	if v.Op() == ir.ConstInt {
		return !v.IsZero()
	}
	const depth = 3
	return v.Type().IsPointer() && isNonNull(v, depth)
}

func isNonNull(v *ir.Value, depth int) bool {
	// Where null is an address like any other, an object may lie there.
	objectsAvoidNull := v.Type().AddrSpace() == 0 && (v.Func() == nil || !v.Func().Attrs().Has("null_pointer_is_valid"))
	promises := func(attrs ir.Attrs) bool {
		return attrs.Has("nonnull") || objectsAvoidNull && (attrs.Uint64("dereferenceable") > 0 || attrs.Has("byval"))
	}
	switch v.ExprOp() {
	case ir.Alloca, ir.BlockAddress:
		return objectsAvoidNull
	case ir.GlobalAddress:
		g := v.Global()
		return objectsAvoidNull && (g.IsFunc() || g.IsVariable()) && g.Linkage() != "extern_weak" && v.Meta("absolute_symbol").IsNil()
	case ir.Param:
		return promises(v.Attrs())
	case ir.Call, ir.Invoke:
		return promises(v.ResultAttrs()) || v.CalledFunc() != nil && promises(v.CalledFunc().Address().ResultAttrs())
	case ir.Load:
		return !v.Meta("nonnull").IsNil()
	case ir.IntToPtr:
		n, _ := v.Arg(0).Uint64()
		return uint16(n) != 0 && v.Type().AddrSpace() == 0 // no pointer there is narrower
	case ir.BitCast:
		return depth > 0 && v.Arg(0).Type().IsPointer() && isNonNull(v.Arg(0), depth-1)
	case ir.GEP:
		return depth > 0 && objectsAvoidNull && v.Has(ir.InBounds) && isNonNull(v.Arg(0), depth-1)
	case ir.Select:
		return depth > 0 && isNonNull(v.Arg(1), depth-1) && isNonNull(v.Arg(2), depth-1)
	}
	return false
}
