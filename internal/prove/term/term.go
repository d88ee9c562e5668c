// Package term builds formulas over bit vectors, and prints them as SMT-LIB.
//
// Terms are unique and are simplified as they are made, so two computations that
// are plainly the same are the same pointer. A truth value is a vector of one bit,
// and two that are the same function of their atoms are one term. That settles
// most questions about real code before any solver is asked.
package term

import (
	"encoding/binary"
	"math/big"
	"slices"
)

type op uint8

const (
	opConst op = iota
	opApply    // a variable, or a function about which nothing is known
	opIte
	opEq
	opUlt
	opSlt
	opAdd
	opSub
	opMul
	opUDiv
	opSDiv
	opURem
	opSRem
	opShl
	opLShr
	opAShr
	opAnd
	opOr
	opXor
	opConcat
	opExtract // aux is the lowest bit
	opSExt
	opFloat // aux is the FloatOp
)

// The widths that are not plain numbers of bits.
const (
	// Token is the width of things that have only an identity, such as states of memory.
	Token = 0

	// Bool is the width of a truth value.
	Bool = 1
)

// A Term is an immutable expression. Compare terms with ==.
type Term struct {
	op    op
	loose bool
	id    int32
	node  node // of a truth value, once it has been in a connective
	width int
	aux   int
	name  string
	value *big.Int
	args  []*Term
	cases []Case // see Builder.Cases
}

// Width returns the number of t's bits, or Token.
func (t *Term) Width() int { return t.width }

// ID numbers the terms of a builder in the order of their making.
func (t *Term) ID() int { return int(t.id) }

// Value returns a constant as an unsigned number, and nil for any other term. Do not modify it.
func (t *Term) Value() *big.Int { return t.value }

// Int64 returns a constant as a signed number, if it is one and fits.
func (t *Term) Int64() (int64, bool) {
	if t.value == nil {
		return 0, false
	}
	n := signed(t.value, t.width)
	return n.Int64(), n.IsInt64()
}

// IsLoose reports whether t mentions a variable made by [Builder.Loose].
func (t *Term) IsLoose() bool { return t.loose }

// IsVariable reports whether t is a variable.
func (t *Term) IsVariable() bool { return t.op == opApply && len(t.args) == 0 }

// Branches returns the parts of an if-then-else, or nils.
func (t *Term) Branches() (condition, ifTrue, ifFalse *Term) {
	if t.op != opIte {
		return nil, nil, nil
	}
	return t.args[0], t.args[1], t.args[2]
}

func (t *Term) isZero() bool { return t.value != nil && t.value.Sign() == 0 }

func (t *Term) isOnes() bool { return t.value != nil && t.value.Cmp(ones(t.width)) == 0 }

// A Builder makes terms, for one goroutine.
type Builder struct {
	True, False *Term

	// Grown, if set, is called now and then with the number of terms. It may panic to stop the work.
	Grown func(terms int)

	terms map[key]*Term
	facts map[*Term]*Term
	logic logic
}

type key struct {
	op         op
	width, aux int32
	args       [3]int32
	text       string // the name or the digits, and the other operands
}

// NewBuilder returns a builder that has made only True and False.
func NewBuilder() *Builder {
	b := &Builder{terms: map[key]*Term{}, facts: map[*Term]*Term{}}
	b.False, b.True = b.Int(Bool, 0), b.Int(Bool, 1)
	b.logic.init(b.False, b.True)
	return b
}

func (b *Builder) intern(t Term) *Term {
	k := key{op: t.op, width: int32(t.width), aux: int32(t.aux), text: t.name}
	if t.value != nil {
		k.text = string(t.value.Bytes())
	}
	var others []byte
	for i, arg := range t.args {
		t.loose = t.loose || arg.loose
		if i < len(k.args) {
			k.args[i] = arg.id
		} else {
			others = binary.LittleEndian.AppendUint32(others, uint32(arg.id))
		}
	}
	if others != nil {
		k.text += "\x00" + string(others)
	}
	if old := b.terms[k]; old != nil {
		return old
	}
	made := new(Term)
	*made = t
	made.id, made.node = int32(len(b.terms)+1), noNode
	b.terms[k] = made
	if b.Grown != nil && len(b.terms)%1024 == 0 {
		b.Grown(len(b.terms))
	}
	return made
}

func (b *Builder) make(o op, width int, args ...*Term) *Term {
	return b.intern(Term{op: o, width: width, args: args})
}

// Big returns the constant n, wrapped to fit.
func (b *Builder) Big(width int, n *big.Int) *Term {
	return b.intern(Term{op: opConst, width: width, value: wrap(n, width)})
}

// Int returns the constant n, wrapped to fit.
func (b *Builder) Int(width int, n int64) *Term { return b.Big(width, big.NewInt(n)) }

// Power returns the constant in which only one bit is set.
func (b *Builder) Power(width, bit int) *Term {
	return b.Big(width, new(big.Int).SetBit(new(big.Int), bit, 1))
}

// Truth returns True or False.
func (b *Builder) Truth(holds bool) *Term {
	if holds {
		return b.True
	}
	return b.False
}

// Apply returns the value of a function about which nothing is known, or without
// arguments a variable. Functions differ if their names or any of their widths do.
func (b *Builder) Apply(name string, width int, args ...*Term) *Term {
	return b.intern(Term{op: opApply, width: width, name: name, args: slices.Clone(args)})
}

// Loose returns a variable that marks all terms in which it occurs.
func (b *Builder) Loose(name string, width int) *Term {
	return b.intern(Term{op: opApply, width: width, name: name, aux: 1, loose: true})
}

// Know records something that always holds of t. Any query that mentions t assumes it.
func (b *Builder) Know(t, fact *Term) {
	if old := b.facts[t]; old != nil {
		fact = b.And(old, fact)
	}
	b.facts[t] = fact
}

func ones(width int) *big.Int {
	n := new(big.Int).SetBit(new(big.Int), width, 1)
	return n.Sub(n, big.NewInt(1))
}

func wrap(n *big.Int, width int) *big.Int {
	if n.Sign() >= 0 && n.BitLen() <= width {
		return n
	}
	return new(big.Int).And(n, ones(width))
}

func signed(n *big.Int, width int) *big.Int {
	if n.Bit(width-1) == 0 {
		return n
	}
	return new(big.Int).Sub(n, new(big.Int).SetBit(new(big.Int), width, 1))
}
