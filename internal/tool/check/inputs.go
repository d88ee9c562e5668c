package check

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/interp/refine"
)

// inputs makes up calls of one function. They depend only on it and on a seed.
type inputs struct {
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
	addresses, err := refine.ParseConstants(strings.Join(names, ","))
	if err != nil {
		panic(err)
	}
	return addresses
})

func newInputs(f *ir.Func, seed uint64, mayAlias bool) *inputs {
	in := &inputs{f: f, random: rand.New(rand.NewPCG(seed, 0)), mayAlias: mayAlias}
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

// call returns call number i. It reports false if some parameter can have no value.
func (in *inputs) call(i int) (refine.Call, bool) {
	call := refine.Call{Func: in.f.Name(), Seed: in.random.Uint64N(refine.FirstSeedWithEffects)}
	if i%4 == 3 {
		call.Seed += refine.FirstSeedWithEffects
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

func (in *inputs) oneIn(n int) bool { return in.random.IntN(n) == 0 }

func pick[T any](in *inputs, choices ...T) T { return choices[in.random.IntN(len(choices))] }

// value returns a constant for parameter number n, or nil.
func (in *inputs) value(t *ir.Type, n int, attrs ir.Attrs) *ir.Value {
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

func (in *inputs) integer(width int) *big.Int {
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
func (in *inputs) bits(width int) *big.Int {
	x := new(big.Int)
	for i := range width {
		x.SetBit(x, i, in.random.UintN(2))
	}
	if in.oneIn(3) {
		x.Not(x)
	}
	return x
}

func (in *inputs) float(t *ir.Type) *ir.Value {
	switch {
	case t != ir.F32 && t != ir.F64 || in.style == anything && in.oneIn(2):
		bits := in.bits(t.Bits() - 1)
		return ir.FloatFromBits(t, bits.Abs(bits))
	case in.style == notable:
		return ir.Float(t, pick(in, 0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN(), math.MaxFloat32, 1e-40, 1<<31))
	}
	return ir.Float(t, float64(in.random.IntN(17)-8)/2)
}

func (in *inputs) pointer(n int, attrs ir.Attrs) *ir.Value {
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
