package ir

import "fmt"

// operandCount returns how many operands a computation takes, or -1 if that varies.
func operandCount(op Op) int {
	switch {
	case op.IsBinary() || op == ICmp || op == FCmp || op == ExtractElement || op == InsertValue:
		return 2
	case op == Select || op == InsertElement || op == ShuffleVector:
		return 3
	case op == GEP:
		return -1
	}
	return 1
}

// resultType returns the type of a computation, as an instruction or a constant
// expression, or else what is wrong with it. A cast or va_arg names its own type, to.
func resultType(op Op, to, elem *Type, indices []int, args []*Value) (t *Type, problem string) {
	if op == GEP {
		return gepType(elem, args)
	}
	if len(args) != operandCount(op) {
		return nil, fmt.Sprintf("%s takes %d operands, not %d", op, operandCount(op), len(args))
	}
	x, y := args[0].typ, args[len(args)-1].typ
	ok := false
	switch {
	case op.IsBinary():
		t, ok = x, x == y && (op >= FAdd && x.Scalar().IsFloat() || op < FAdd && x.Scalar().IsInt())
	case op.IsCast():
		if !castIsValid(op, x, to) {
			return nil, fmt.Sprintf("%s cannot turn %s into %s", op, x, to)
		}
		return to, ""
	}
	switch op {
	case ICmp:
		t, ok = x.WithScalar(I1), x.fits(y) && (x.Scalar().IsInt() || x.Scalar().IsPointer())
	case FCmp:
		t, ok = x.WithScalar(I1), x == y && x.Scalar().IsFloat()
	case FNeg:
		t, ok = x, x.Scalar().IsFloat()
	case Freeze:
		t, ok = x, x.isValueType()
	case Select:
		t = args[1].typ
		ok = t.fits(y) && t != tokenType && (x == I1 || x.IsVector() && x == t.WithScalar(I1))
	case VAArg:
		t, ok = to, to.isValueType()
	case ExtractElement:
		t, ok = x.Scalar(), x.IsVector() && y.IsInt()
	case InsertElement:
		t, ok = x, x.IsVector() && x.elem.fits(args[1].typ) && y.IsInt()
	case ShuffleVector:
		if ok = x.IsVector() && x.fits(args[1].typ) && isShuffleMask(args[2], x); ok {
			t = y.WithScalar(x.elem)
		}
	case ExtractValue, InsertValue:
		if t = typeAt(x, indices); t == nil {
			return nil, fmt.Sprintf("%s has no element %v", x, indices)
		}
		if ok = true; op == InsertValue {
			t, ok = x, t.fits(y)
		}
	}
	if !ok {
		types := make([]*Type, len(args))
		for i, arg := range args {
			types[i] = arg.typ
		}
		return nil, fmt.Sprintf("%s cannot take %s", op, joinTypes(types))
	}
	return t, ""
}

func isShuffleMask(mask *Value, source *Type) bool {
	if t := mask.typ; !mask.IsConst() || !t.IsVector() || t.elem != I32 || t.scalable != source.scalable {
		return false
	}
	for _, lane := range mask.Args() {
		if !lane.IsUndefined() && (lane.op != ConstInt || lane.bits >= 2*source.count) {
			return false
		}
	}
	return true
}

// typeAt returns the type at a path of indices into an aggregate, or nil.
func typeAt(t *Type, indices []int) *Type {
	if len(indices) == 0 {
		return nil
	}
	for _, i := range indices {
		if !t.IsAggregate() || i < 0 || i >= t.Len() {
			return nil
		}
		t = t.Field(i)
	}
	return t
}

func gepType(elem *Type, args []*Value) (t *Type, problem string) {
	shape, pointer := args[0].typ, args[0].typ.Scalar()
	if !pointer.IsPointer() {
		return nil, fmt.Sprintf("getelementptr needs a pointer, not a %s", shape)
	}
	if len(args) > 1 && !elem.IsSized() {
		return nil, fmt.Sprintf("getelementptr cannot step over %s, which has no size", elem)
	}
	for i, index := range args[1:] {
		if !index.typ.Scalar().IsInt() {
			return nil, fmt.Sprintf("an index must be an integer, not a %s", index.typ)
		}
		if index.typ.IsVector() {
			if shape.IsVector() && shape.WithScalar(I1) != index.typ.WithScalar(I1) {
				return nil, "the vectors of a getelementptr differ in length"
			}
			shape = index.typ
		}
		switch {
		case i == 0:
		case elem.kind == StructKind:
			field := index.Splat()
			if field.op != ConstInt || field.typ != I32 || field.bits >= uint64(len(elem.fields)) {
				return nil, fmt.Sprintf("a field of %s must be named by a constant i32 below %d", elem, len(elem.fields))
			}
			elem = elem.fields[field.bits]
		case elem.Elem() != nil:
			elem = elem.elem
		default:
			return nil, fmt.Sprintf("getelementptr cannot index into %s", elem)
		}
	}
	if pointer.elem != nil {
		pointer = typedPointer(elem, int(pointer.count))
	}
	return shape.WithScalar(pointer), ""
}

// spelledCast returns the operation that a cast's keyword stands for between two types.
func spelledCast(op Op, from, to *Type) Op {
	if op == BitCast && (from.Scalar().kind == ByteKind || to.Scalar().kind == ByteKind) {
		return ByteCast
	}
	return op
}

func castIsValid(op Op, from, to *Type) bool {
	x, y := from.Scalar(), to.Scalar()
	sameShape := from.IsVector() == to.IsVector() && (!from.IsVector() || from.count == to.count && from.scalable == to.scalable)
	if hasBytes := x.kind == ByteKind || y.kind == ByteKind; hasBytes || op == ByteCast {
		// The size of a pointer is not checked, as it depends on the target.
		sameSize := from.scalable == to.scalable && lanes(from)*uint64(x.bits) == lanes(to)*uint64(y.bits)
		return hasBytes && op == ByteCast && (sameSize || x.IsPointer() || y.IsPointer())
	}
	if op == BitCast {
		if x.IsPointer() || y.IsPointer() {
			return x.IsPointer() && y.IsPointer() && x.count == y.count && (sameShape || lanes(from) == 1 && lanes(to) == 1)
		}
		return from.isValueType() && !from.IsAggregate() && !to.IsAggregate() && from.scalable == to.scalable &&
			lanes(from)*uint64(x.bits) == lanes(to)*uint64(y.bits) && (x.bits != 0 || from == to)
	}
	ok := false
	switch op {
	case Trunc:
		ok = x.IsInt() && y.IsInt() && x.bits > y.bits
	case ZExt, SExt:
		ok = x.IsInt() && y.IsInt() && x.bits < y.bits
	case FPTrunc:
		ok = x.IsFloat() && y.IsFloat() && x.bits > y.bits
	case FPExt:
		ok = x.IsFloat() && y.IsFloat() && x.bits < y.bits
	case FPToUI, FPToSI:
		ok = x.IsFloat() && y.IsInt()
	case UIToFP, SIToFP:
		ok = x.IsInt() && y.IsFloat()
	case PtrToInt, PtrToAddr:
		ok = x.IsPointer() && y.IsInt()
	case IntToPtr:
		ok = x.IsInt() && y.IsPointer()
	case AddrSpaceCast:
		ok = x.IsPointer() && y.IsPointer() && x.count != y.count
	}
	return ok && sameShape
}

func lanes(t *Type) uint64 {
	if t.IsVector() {
		return t.count
	}
	return 1
}

// misfit says which of the attributes cannot apply to a value of type t, or returns "".
func (a Attrs) misfit(t *Type) string {
	if a.set == nil || traitsFit(a.set.traits, t) && (a.set.ranged == nil || a.set.ranged == t.Scalar()) {
		return ""
	}
	for _, item := range a.set.items {
		if !traitsFit(attrForm(item.name), t) || item.name == "range" && item.typ != nil && item.typ != t.Scalar() {
			return fmt.Sprintf("the attribute %s does not apply to %s", item, t)
		}
	}
	return ""
}

func traitsFit(traits attrTraits, t *Type) bool {
	return (traits&needsPointer == 0 || t.Scalar().IsPointer()) && (traits&needsInt == 0 || t.Scalar().IsInt() || t.Scalar().kind == ByteKind) &&
		(traits&needsFloat == 0 || takesFastMath(t)) && (traits&needsValue == 0 || t != Void)
}
