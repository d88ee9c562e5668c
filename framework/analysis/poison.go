package analysis

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

const (
	poisonBudget = 32 // values that one question about poison looks at
	poisonDepth  = 3  // instructions through which one value's poison is traced to another
)

// MayBePoison reports whether v, or any part of it, may be poison.
func MayBePoison(v *ir.Value) bool {
	search := poisonSearch{budget: poisonBudget}
	return search.mayBe(v)
}

// MayBeUndefined reports whether v, or any part of it, may be undef or poison.
// If so, freeze it before making a new branch on it.
func MayBeUndefined(v *ir.Value) bool {
	search := poisonSearch{budget: poisonBudget, undef: true}
	return search.mayBe(v)
}

// mayBecomeUndefined is [MayBeUndefined] for a value that may yet be hoisted, and lose its hints.
func mayBecomeUndefined(v *ir.Value) bool {
	search := poisonSearch{budget: poisonBudget, undef: true, hoisted: true}
	return search.mayBe(v)
}

type poisonSearch struct {
	budget  int
	undef   bool         // undef counts too
	hoisted bool         // the hints of what can move do not count
	phis    [8]*ir.Value // that the search has entered
	open    int          // how many
}

func (s *poisonSearch) mayBe(v *ir.Value) bool {
	if v == nil {
		return true
	}
	switch v.Op() {
	case ir.ConstInt, ir.ConstFloat, ir.ConstZero, ir.GlobalAddress, ir.BlockAddress, ir.ConstOther, ir.Freeze, ir.Alloca:
		return false
	case ir.ConstPoison:
		return true
	case ir.ConstUndef:
		return s.undef
	case ir.Param:
		return !forbidsUndefined(v.Attrs())
	case ir.Load:
		return s.hoisted || v.Meta("noundef").IsNil()
	case ir.Call, ir.Invoke:
		if s.hoisted && v.CalleeAttrs().Has("speculatable") {
			break
		}
		if g := v.CalledFunc(); forbidsUndefined(v.ResultAttrs()) || g != nil && forbidsUndefined(g.Address().ResultAttrs()) {
			return false
		}
	case ir.Phi:
		// A cycle adds no poison that none of its members makes.
		if slices.Contains(s.phis[:s.open], v) {
			return false
		}
		if s.open == len(s.phis) {
			return true
		}
		s.phis[s.open] = v
		s.open++
	}
	if s.budget--; s.budget < 0 || v.Op() != ir.ConstAggregate && MayCreatePoison(v) {
		return true
	}
	for i := range v.NumArgs() {
		if s.mayBe(v.Arg(i)) {
			return true
		}
	}
	return false
}

func forbidsUndefined(attrs ir.Attrs) bool {
	return attrs.Has("noundef") || attrs.Has("dereferenceable") || attrs.Has("dereferenceable_or_null")
}

// MayCreatePoison reports whether the instruction or constant expression v may
// yield poison or undef from operands that are neither.
func MayCreatePoison(v *ir.Value) bool {
	if v.Flags()&ir.PoisonFlags != 0 {
		return true
	}
	switch op := v.ExprOp(); op {
	case ir.Shl, ir.LShr, ir.AShr:
		n, ok := v.Arg(1).Splat().Uint64()
		return !ok || n >= uint64(v.Type().Scalar().Bits())
	case ir.FPToSI, ir.FPToUI, ir.AddrSpaceCast, ir.ByteCast:
		return true
	case ir.ExtractElement, ir.InsertElement:
		n, ok := v.Arg(v.NumArgs() - 1).Uint64()
		return !ok || n >= uint64(v.Arg(0).Type().Len())
	case ir.ShuffleVector:
		return MayBeUndefined(v.Arg(2))
	case ir.Call:
		if hasPoisonHints(v) {
			return true
		}
		switch name := v.Intrinsic(); name {
		case "llvm.abs", "llvm.ctlz", "llvm.cttz":
			return v.NumCallArgs() > 1 && !v.Arg(1).IsZero()
		case "llvm.fshl", "llvm.fshr", "llvm.fabs", "llvm.copysign", "llvm.fma", "llvm.fmuladd", "llvm.sqrt", "llvm.expect":
			return false
		default:
			return !isStrictIntrinsic(name)
		}
	case ir.FNeg, ir.Freeze, ir.ICmp, ir.FCmp, ir.Select, ir.Phi, ir.GEP, ir.ExtractValue, ir.InsertValue, ir.Alloca:
		return false
	default:
		return !op.IsBinary() && !op.IsCast()
	}
}

// hasPoisonHints reports whether a call says something of its result or arguments that makes them poison if untrue.
func hasPoisonHints(call *ir.Value) bool {
	restricts := func(attrs ir.Attrs) bool {
		return attrs.Has("range") || attrs.Has("nofpclass") || attrs.Has("nonnull") || attrs.Has("align")
	}
	for i := range call.NumCallArgs() {
		if restricts(call.ArgAttrs(i)) {
			return true
		}
	}
	return restricts(call.ResultAttrs()) || !call.Meta("range").IsNil()
}

// isStrictIntrinsic reports whether an intrinsic is poison whenever an argument is.
func isStrictIntrinsic(name string) bool {
	switch name {
	case "llvm.abs", "llvm.ctlz", "llvm.cttz", "llvm.ctpop", "llvm.bswap", "llvm.bitreverse",
		"llvm.smax", "llvm.smin", "llvm.umax", "llvm.umin", "llvm.scmp", "llvm.ucmp",
		"llvm.sadd.sat", "llvm.ssub.sat", "llvm.uadd.sat", "llvm.usub.sat",
		"llvm.sadd.with.overflow", "llvm.ssub.with.overflow", "llvm.smul.with.overflow",
		"llvm.uadd.with.overflow", "llvm.usub.with.overflow", "llvm.umul.with.overflow":
		return true
	}
	return false
}

// propagatesPoison reports whether the user is poison whenever the value that it uses is.
func propagatesPoison(use ir.Use) bool {
	switch op := use.User.Op(); op {
	case ir.Select:
		return use.Index == 0
	case ir.Call:
		return isStrictIntrinsic(use.User.Intrinsic())
	case ir.FNeg, ir.ICmp, ir.FCmp, ir.GEP, ir.ExtractValue:
		return true
	default:
		return op.IsBinary() || op.IsCast()
	}
}

// PoisonImplies reports whether y is sure to be poison whenever x is, lane for lane.
// Then "select y, x, false" is "and y, x".
func PoisonImplies(x, y *ir.Value) bool {
	return poisonImplies(x, y, poisonDepth)
}

func poisonImplies(x, y *ir.Value, depth int) bool {
	if !MayBePoison(x) || poisonFlowsTo(x, y, poisonDepth) {
		return true
	}
	if depth == 0 || !x.IsInstr() || x.Op() == ir.Phi || movesLanes(x) || MayCreatePoison(x) {
		return false
	}
	for _, arg := range x.Args() {
		if !poisonImplies(arg, y, depth-1) {
			return false
		}
	}
	return true
}

// movesLanes reports whether a part of v may come from another part of an operand.
func movesLanes(v *ir.Value) bool {
	switch v.Op() {
	case ir.ExtractElement, ir.InsertElement, ir.ShuffleVector, ir.InsertValue:
		return true
	case ir.ExtractValue:
		return !isStrictIntrinsic(v.Arg(0).Intrinsic())
	case ir.ByteCast: // a byte may be poison in part
		return true
	case ir.BitCast:
		return v.Type().IsVector() || v.Arg(0).Type().IsVector()
	}
	return false
}

func poisonFlowsTo(x, y *ir.Value, depth int) bool {
	if x == y {
		return true
	}
	if depth == 0 || !y.IsInstr() || movesLanes(y) {
		return false
	}
	for i, arg := range y.Args() {
		if propagatesPoison(ir.Use{User: y, Index: i}) && poisonFlowsTo(x, arg, depth-1) {
			return true
		}
	}
	return false
}
