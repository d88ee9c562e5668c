package ir

// Flags is a set of the keywords that modify an instruction.
type Flags uint32

// The flags.
const (
	Tail Flags = 1 << iota
	MustTail
	NoTail
	InBounds // implies NUSW, which is then set too
	NUSW
	NUW
	NSW
	Exact
	Disjoint
	NNeg
	SameSign
	Reassoc
	NNaN
	NInf
	NSZ
	ARcp
	Contract
	AFn
	Weak
	Volatile
	InAlloca
	SwiftError
	Cleanup
	Elementwise // an AtomicRMW on a vector is atomic for each lane alone

	// FastMath is all the floating-point flags, spelled "fast".
	FastMath = Reassoc | NNaN | NInf | NSZ | ARcp | Contract | AFn

	// PoisonFlags are the flags that make the result poison when they do not hold.
	PoisonFlags = InBounds | NUSW | NUW | NSW | Exact | Disjoint | NNeg | SameSign | NNaN | NInf
)

var flagNames = [...]string{
	"tail", "musttail", "notail", "inbounds", "nusw", "nuw", "nsw", "exact", "disjoint", "nneg", "samesign",
	"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "weak", "volatile", "inalloca", "swifterror", "cleanup",
	"elementwise",
}

// String returns the keywords, with spaces between them.
func (f Flags) String() string {
	text := f.appendTo(nil)
	return string(text[:max(len(text)-1, 0)])
}

// appendTo adds each keyword and a space.
func (f Flags) appendTo(text []byte) []byte {
	if f&InBounds != 0 {
		f &^= NUSW
	}
	if f&NNeg != 0 && f&FastMath != 0 { // LLVM reads them in this order only
		return append((f &^ NNeg).appendTo(text), "nneg "...)
	}
	if f&FastMath == FastMath {
		return append((f &^ FastMath).appendTo(text), "fast "...)
	}
	for i := 0; f != 0 && i < len(flagNames); i, f = i+1, f>>1 {
		if f&1 != 0 {
			text = append(append(text, flagNames[i]...), ' ')
		}
	}
	return text
}

// flagsOf returns the flags that the given LLVM release reads on op.
func flagsOf(op Op, release int) Flags {
	since := 0
	switch op {
	case Or, ZExt:
		since = 18
	case Trunc:
		since = 19
	case UIToFP:
		if release >= 19 && release < 23 {
			return NNeg
		}
		since = 23
	case SIToFP:
		since = 23
	case AtomicRMW:
		if release < 23 {
			return Volatile
		}
	case ICmp, FPTrunc, FPExt:
		since = 20
	case GEP:
		if release < 19 {
			return InBounds
		}
	}
	if release < since {
		return 0
	}
	return opInfo[op].flags
}

// A Pred is the predicate of a comparison.
type Pred uint8

// The predicates of FCmp, then those of ICmp. The first sixteen are sets of
// outcomes: 1 equal, 2 greater, 4 less, 8 unordered.
const (
	FFalse Pred = iota
	FOEQ
	FOGT
	FOGE
	FOLT
	FOLE
	FONE
	FORD
	FUNO
	FUEQ
	FUGT
	FUGE
	FULT
	FULE
	FUNE
	FTrue
	EQ
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

var predNames = [...]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
}

// String returns the predicate's keyword.
func (p Pred) String() string { return predNames[p] }

// Inverse returns the predicate that holds exactly when p does not.
func (p Pred) Inverse() Pred {
	if p <= FTrue {
		return p ^ FTrue
	}
	return [...]Pred{NE, EQ, ULE, ULT, UGE, UGT, SLE, SLT, SGE, SGT}[p-EQ]
}

// Swapped returns the predicate that says the same of swapped operands.
func (p Pred) Swapped() Pred {
	if p <= FTrue {
		return p&FUEQ | p&FOGT<<1 | p&FOLT>>1
	}
	return [...]Pred{EQ, NE, ULT, ULE, UGT, UGE, SLT, SLE, SGT, SGE}[p-EQ]
}

// IsSigned reports whether p orders integers as signed numbers.
func (p Pred) IsSigned() bool { return p >= SGT }

// IsUnsigned reports whether p orders integers as unsigned numbers.
func (p Pred) IsUnsigned() bool { return p >= UGT && p <= ULE }

// IsEquality reports whether p is EQ or NE.
func (p Pred) IsEquality() bool { return p == EQ || p == NE }

// An Ordering is the memory ordering of an atomic instruction.
type Ordering uint8

// The orderings.
const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcqRel
	SeqCst
)

var orderingNames = [...]string{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}

// String returns the ordering's keyword.
func (o Ordering) String() string { return orderingNames[o] }
