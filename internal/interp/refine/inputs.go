package refine

import (
	"bytes"
	"iter"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
)

// Inputs makes up calls of one function. They depend only on it and on a seed.
type Inputs struct {
	f        *ir.Func
	random   *rand.Rand
	mayAlias bool       // pointers may be to the same buffer
	numbers  []*big.Int // those that the function mentions
	globals  []*ir.Value
	style    style
}

// A style is how the integers of one call are picked.
type style uint8

const (
	small    style = iota // so that loops end and accesses stay inside
	notable               // boundaries, and the function's own constants
	anything              // either of those, or random bits
	styles
)

const (
	maxNumbers = 256
	maxBuffers = 16
	maxElems   = 256
)

// buffers are variables for pointers to point into. The interpreter makes up their contents.
var buffers = sync.OnceValue(func() []*ir.Value {
	names := make([]string, maxBuffers)
	for i := range names {
		names[i] = "ptr @buffer" + strconv.Itoa(i)
	}
	addresses, err := ParseConstants(strings.Join(names, ","))
	if err != nil {
		panic(err)
	}
	return addresses
})

// MayAlias reports whether the pointers that a module's functions are given may be to the
// same buffer. They may not if it makes promises about aliasing that random inputs would break.
func MayAlias(module []byte) bool {
	return !bytes.Contains(module, []byte("!tbaa")) && !bytes.Contains(module, []byte("!alias.scope"))
}

// NewInputs prepares the calls of f. See [MayAlias] for the last argument.
func NewInputs(f *ir.Func, seed uint64, mayAlias bool) *Inputs {
	in := &Inputs{f: f, random: rand.New(rand.NewPCG(seed, 0)), mayAlias: mayAlias}
	for _, param := range f.Params() {
		in.mayAlias = in.mayAlias && !param.Attrs().Has("noalias")
	}
	seen := map[*ir.Value]bool{}
	for v := range f.Instrs() {
		for _, arg := range v.Args() {
			if arg = arg.Splat(); !arg.IsConst() || seen[arg] {
				continue
			}
			if seen[arg] = true; arg.Op() == ir.ConstInt && len(in.numbers) < maxNumbers {
				in.numbers = append(in.numbers, arg.BigInt())
			} else if g := arg.Global(); g != nil && g.IsVariable() {
				in.globals = append(in.globals, arg)
			}
		}
	}
	return in
}

// Call returns random call number i. It reports false if some parameter can have no value.
func (in *Inputs) Call(i int) (Call, bool) {
	call := Call{Func: in.f.Name(), Seed: in.random.Uint64N(FirstSeedWithEffects)}
	if i%4 == 3 {
		call.Seed += FirstSeedWithEffects
	}
	params := in.f.Params()
	poisoned := -1
	if in.style = style(i % int(styles)); i%5 == 4 && len(params) > 0 {
		poisoned = in.random.IntN(len(params))
	}
	for n, param := range params {
		arg := in.value(param.Type(), n, param.Attrs())
		if arg == nil {
			return call, false
		}
		if (n == poisoned || poisoned >= 0 && in.oneIn(8)) && !param.Attrs().Has("noundef") {
			arg = ir.Poison(arg.Type())
		}
		call.Args = append(call.Args, arg)
	}
	return call, true
}

// Undefs yields a few calls for each parameter that may be undef, in which it is.
func (in *Inputs) Undefs() iter.Seq[Call] {
	const callsEach = 8
	return func(yield func(Call) bool) {
		for n, param := range in.f.Params() {
			for i := 0; i < callsEach && !param.Attrs().Has("noundef"); i++ {
				call, ok := in.Call(i)
				if !ok {
					return
				}
				call.Args[n] = ir.Undef(call.Args[n].Type())
				if !yield(call) {
					return
				}
			}
		}
	}
}

// maxSweptBits is the most bits of arguments whose every value is tried.
const maxSweptBits = 16

// Sweep yields calls that give each narrow integer parameter every value: first one
// parameter at a time, and then all at once if they are narrow together. The other arguments
// are random. There may be over 65,000 calls, so stop when they have taken too long.
func (in *Inputs) Sweep() iter.Seq[Call] {
	var groups [][]int
	var all []int
	total := 0
	for n, param := range in.f.Params() {
		if t := param.Type(); t.IsInt() && t.Bits() <= maxSweptBits {
			groups, all = append(groups, []int{n}), append(all, n)
			total += t.Bits()
		}
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return in.width(a) - in.width(b) })
	if len(all) > 1 && total <= maxSweptBits {
		groups = append(groups, all)
	}
	return func(yield func(Call) bool) {
		for _, group := range groups {
			for bits := range int64(1) << in.width(group) {
				call, ok := in.Call(int(bits) % int(styles))
				if !ok {
					return
				}
				for _, n := range group {
					call.Args[n] = ir.Int(call.Args[n].Type(), bits)
					bits >>= call.Args[n].Type().Bits()
				}
				if !yield(call) {
					return
				}
			}
		}
	}
}

// width returns the bits of some parameters together.
func (in *Inputs) width(params []int) (bits int) {
	for _, n := range params {
		bits += in.f.Params()[n].Type().Bits()
	}
	return bits
}

func (in *Inputs) oneIn(n int) bool { return in.random.IntN(n) == 0 }

func pick[T any](in *Inputs, choices ...T) T { return choices[in.random.IntN(len(choices))] }

// value returns a constant for parameter number n, or nil.
func (in *Inputs) value(t *ir.Type, n int, attrs ir.Attrs) *ir.Value {
	switch {
	case t.IsInt():
		return ir.BigInt(t, in.integer(t.Bits()))
	case t.IsFloat():
		return in.float(t)
	case t.IsPointer():
		return in.pointer(n, attrs)
	case !t.IsVector() && !t.IsAggregate() || t.IsScalable() || t.Len() > maxElems:
		return nil
	}
	elems := make([]*ir.Value, t.Len())
	for i := range elems {
		if elems[i] = in.value(t.Field(i), n+i, ir.Attrs{}); elems[i] == nil {
			return nil
		}
		if field := t.Field(i); field.IsPointer() && elems[i].Type() != field {
			elems[i] = ir.Zero(field)
		}
	}
	return ir.Aggregate(t, elems...)
}

func (in *Inputs) integer(width int) *big.Int {
	style := in.style
	if style == anything || in.oneIn(6) {
		style = pick(in, small, notable, anything)
	}
	x := new(big.Int)
	switch {
	case style == small || width == 1:
		return x.SetInt64(in.random.Int64N(pick[int64](in, 2, 4, 8, 20)))
	case style == anything:
		return in.bits(1 + in.random.IntN(width))
	case len(in.numbers) > 0 && in.oneIn(2):
		x.Set(pick(in, in.numbers...))
	default: // 0, or a power of two: most often where the sign is
		x.SetBit(x, pick(in, width, width-1, width-1, in.random.IntN(width)), 1)
	}
	return x.Add(x, big.NewInt(pick[int64](in, 0, 0, 0, -1, -1, 1, -2, 2)))
}

// bits returns a random number of at most so many bits, of either sign.
func (in *Inputs) bits(width int) *big.Int {
	x := new(big.Int)
	for i := range width {
		x.SetBit(x, i, in.random.UintN(2))
	}
	if in.oneIn(3) {
		x.Not(x)
	}
	return x
}

func (in *Inputs) float(t *ir.Type) *ir.Value {
	switch {
	case t != ir.F32 && t != ir.F64 || in.style == anything && in.oneIn(2):
		bits := in.bits(t.Bits() - 1)
		return ir.FloatFromBits(t, bits.Abs(bits))
	case in.style == notable:
		return ir.Float(t, pick(in, 0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN(), math.MaxFloat32, 1e-40, 1<<31))
	}
	return ir.Float(t, float64(in.random.IntN(17)-8)/2)
}

func (in *Inputs) pointer(n int, attrs ir.Attrs) *ir.Value {
	promised := int64(attrs.Uint64("dereferenceable"))
	buffer, offset := buffers()[n%maxBuffers], pick[int64](in, 0, interp.ExternalSize/4, interp.ExternalSize/4)
	switch choice := in.random.IntN(16); {
	case choice < 2 && promised == 0 && !attrs.Has("nonnull"):
		return ir.Zero(ir.Ptr)
	case choice == 2: // as close to the end as is allowed
		offset = (interp.ExternalSize - promised) &^ (max(int64(attrs.Uint64("align")), 1) - 1)
	case choice == 3 && in.mayAlias && len(in.globals) > 0:
		return pick(in, in.globals...)
	case choice < 8 && in.mayAlias:
		first := slices.IndexFunc(in.f.Params(), func(p *ir.Value) bool { return p.Type().IsPointer() })
		buffer, offset = buffers()[max(first, 0)%maxBuffers], interp.ExternalSize/4+pick[int64](in, 0, 0, 0, 4, 8, 16, 64)
	}
	if offset <= 0 {
		return buffer
	}
	return ir.ConstGEP(0, ir.I8, buffer, ir.Int(ir.I64, offset))
}
