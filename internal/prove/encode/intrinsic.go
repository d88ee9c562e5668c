package encode

import (
	"strings"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/prove/term"
)

// An intrinsicKind is a family of intrinsics that only compute.
type intrinsicKind uint8

const (
	notComputed intrinsicKind = iota
	onIntegers
	onFloats
	withOverflow
	reduction
	identity
	special
)

// A signature is what the prover checks of an intrinsic, as the verifier may not have.
type signature struct {
	kind     intrinsicKind
	operands int
}

func signatureOf(name string) signature {
	switch name {
	case "ctpop", "bswap", "bitreverse":
		return signature{onIntegers, 1}
	case "smax", "smin", "umax", "umin", "scmp", "ucmp", "abs", "ctlz", "cttz",
		"sadd.sat", "uadd.sat", "ssub.sat", "usub.sat", "sshl.sat", "ushl.sat":
		return signature{onIntegers, 2}
	case "fshl", "fshr":
		return signature{onIntegers, 3}
	case "fabs", "sqrt", "floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint":
		return signature{onFloats, 1}
	case "copysign", "is.fpclass", "minnum", "maxnum", "minimum", "maximum":
		return signature{onFloats, 2}
	case "fma", "fmuladd":
		return signature{onFloats, 3}
	case "sadd.with.overflow", "ssub.with.overflow", "smul.with.overflow",
		"uadd.with.overflow", "usub.with.overflow", "umul.with.overflow":
		return signature{withOverflow, 2}
	case "vector.reduce.add", "vector.reduce.mul", "vector.reduce.and", "vector.reduce.or", "vector.reduce.xor",
		"vector.reduce.smax", "vector.reduce.smin", "vector.reduce.umax", "vector.reduce.umin":
		return signature{reduction, 1}
	case "threadlocal.address", "ssa.copy":
		return signature{identity, 1}
	case "expect":
		return signature{identity, 2}
	case "expect.with.probability":
		return signature{identity, 3}
	case "donothing":
		return signature{special, 0}
	case "assume", "is.constant", "experimental.noalias.scope.decl":
		return signature{special, 1}
	case "ptrmask":
		return signature{special, 2}
	}
	return signature{}
}

func intrinsicOf(v *ir.Value) (name string, kind intrinsicKind) {
	name = strings.TrimPrefix(v.Intrinsic(), "llvm.")
	s := signatureOf(name)
	if s.kind == notComputed || s.operands != v.NumCallArgs() || v.Op() != ir.Call || v.HasBundles() && name != "assume" {
		return name, notComputed
	}
	if s.kind == onFloats && !isIEEE(v.Arg(0).Type().Scalar()) || s.kind == onIntegers && !v.Arg(0).Type().Scalar().IsInt() {
		return name, notComputed
	}
	return name, s.kind
}

// isComputed reports whether v calls an intrinsic whose meaning is known, and that touches no memory.
func isComputed(v *ir.Value) bool {
	_, kind := intrinsicOf(v)
	return kind != notComputed
}

func bitsOf(lanes []lane) []*term.Term {
	bits := make([]*term.Term, len(lanes))
	for i, l := range lanes {
		bits[i] = l.bits
	}
	return bits
}

// intrinsic runs a call for which isComputed holds.
func (r *run) intrinsic(v *ir.Value, args []value) value {
	name, kind := intrinsicOf(v)
	switch kind {
	case onIntegers:
		return eachLane(len(args[0]), args, func(operands []lane) lane {
			bits, wrong := r.integerIntrinsic(name, v.Type().Scalar().Bits(), bitsOf(operands))
			return lane{bits: bits, poison: r.Or(r.poisonOf(operands), wrong)}
		})
	case onFloats:
		return eachLane(len(args[0]), args, func(operands []lane) lane {
			return lane{bits: r.floatIntrinsic(name, v.Arg(0).Type().Scalar(), bitsOf(operands)), poison: r.poisonOf(operands)}
		})
	case withOverflow:
		op := integerOps()[name[1:4]]
		results := eachLane(len(args[0]), args, func(x []lane) lane {
			return lane{bits: r.binary(op, x[0].bits, x[1].bits), poison: r.poisonOf(x)}
		})
		return append(results, eachLane(len(args[0]), args, func(x []lane) lane {
			return lane{bits: r.overflows(op, x[0].bits, x[1].bits, name[0] == 's'), poison: r.poisonOf(x)}
		})...)
	case reduction:
		return value{{bits: r.reduce(strings.TrimPrefix(name, "vector.reduce."), bitsOf(args[0])), poison: r.poisonOf(args[0])}}
	case identity:
		return args[0]
	}
	return r.specialIntrinsic(v, name, args)
}

// reduce folds the upper half of some lanes on to the lower until one is left, as programs do.
func (p *pair) reduce(name string, lanes []*term.Term) *term.Term {
	for len(lanes) > 1 {
		half := (len(lanes) + 1) / 2
		for i, upper := range lanes[half:] {
			if op, ok := integerOps()[name]; ok {
				lanes[i] = p.binary(op, lanes[i], upper)
			} else {
				lanes[i], _ = p.integerIntrinsic(name, upper.Width(), []*term.Term{lanes[i], upper})
			}
		}
		lanes = lanes[:half]
	}
	return lanes[0]
}

func (r *run) specialIntrinsic(v *ir.Value, name string, args []value) value {
	switch name {
	case "assume":
		r.undefinedIf(r.Not(r.defined(args[0], "an assumption on poison or undef")[0].bits), "an assumption that does not hold")
		for bundle := range v.Bundles() {
			parts := []*term.Term{r.epoch}
			for i := bundle.First; i < bundle.End; i++ {
				parts = r.use(v.Arg(i)).appendTerms(parts)
			}
			r.promise("the assumption "+bundle.Tag, "", parts...)
		}
	case "experimental.noalias.scope.decl":
		r.scopes = r.Apply("declare "+r.spell(v.Arg(0).Metadata()), term.Token, r.scopes)
	case "is.constant": // the answer depends on how far optimisation gets
		if v.Arg(0).Op() == ir.ConstInt || v.Arg(0).Op() == ir.ConstFloat {
			return value{{bits: r.True, poison: r.False}}
		}
		isKnown := r.Truth(len(args[0]) == 1 && args[0][0].bits.Value() != nil)
		return value{{bits: r.choose(rounding, "constant", isKnown), poison: r.False}}
	case "ptrmask":
		if v.Arg(1).Type().Scalar().Bits() != r.pointerBits {
			unsupported("a narrow llvm.ptrmask")
		}
		return eachLane(len(args[0]), args, func(x []lane) lane { return lane{r.And(x[0].bits, x[1].bits), r.poisonOf(x), x[0].block} })
	}
	return nil
}
