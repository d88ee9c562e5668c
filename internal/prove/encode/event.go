package encode

import (
	"fmt"
	"strings"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/prove/term"
)

// An event is something that the outside can see. Its state is the one just before it.
type event struct {
	state
	signature string   // what must be the same in the source
	promises  []string // what the source must have too; sorted
	what      string   // for people
	args      []argument

	// What of memory can be seen.
	seesShared bool
	onlyBlocks []*term.Term // if it is not all of it
	regions    []*region
	isExit     bool
	isLoop     bool
}

type argument struct {
	place int
	value value
	typ   *ir.Type // nil if not even one NaN may stand for another
}

// worlds knows how each world came about.
type worlds struct {
	steps map[*term.Term]step
	same  map[[2]*term.Term]*term.Term
}

type step struct {
	name   string
	before *term.Term
}

func (w *worlds) init() { w.steps, w.same = map[*term.Term]step{}, map[[2]*term.Term]*term.Term{} }

func (r *run) newEvent(signature, what string) *event {
	e := &event{state: r.state, signature: signature, what: what}
	if r.reach != r.False {
		r.events = append(r.events, e)
	}
	return e
}

// advance moves on to the world after an event.
func (r *run) advance(name string) {
	before := r.world
	r.world = r.Apply("after "+name, term.Token, before)
	r.worlds.steps[r.world] = step{name, before}
}

func (r *run) ret(v *ir.Value) {
	if r.f.Attrs().Has("noreturn") {
		r.undefinedIf(r.True, "a return from a noreturn function")
		return
	}
	var args []argument
	if v.NumArgs() > 0 {
		t := v.Arg(0).Type()
		args = []argument{{0, r.constrain(r.use(v.Arg(0)), t, attrConstraint(r.f.Global().Address().ResultAttrs())), t}}
	}
	r.exit("the return", args)
}

func (r *run) throw(exception value) {
	if r.f.Attrs().Has("nounwind") {
		r.undefinedIf(r.True, "an exception from a nounwind function")
		return
	}
	r.exit("an exception", []argument{{0, exception, nil}})
}

func (r *run) exit(what string, args []argument) {
	e := r.newEvent(what, what)
	e.args, e.seesShared, e.isExit = args, true, true
	for _, region := range r.allRegions {
		if region.isParam {
			e.regions = append(e.regions, region)
		}
	}
}

// volatile notes a volatile load or store, which may never return.
func (r *run) volatile(v *ir.Value, address, stored value) {
	name := fmt.Sprint("a volatile ", v.Op())
	e := r.newEvent(fmt.Sprint(name, v.AccessType()), name)
	e.args = []argument{{0, address, nil}, {1, stored, v.AccessType()}}
	r.advance(name)
	returns := r.Apply("returns", term.Bool, r.world)
	r.reach, r.oddities = r.And(r.reach, returns), append(r.oddities, r.Not(returns))
}

// operationOf spells an instruction without its result, operands and metadata. Its scope and orderings have no accessors.
func operationOf(v *ir.Value) string {
	text, _, _ := strings.Cut(strings.TrimPrefix(v.String(), v.Ref()+" = "), ", !")
	for _, arg := range v.Args() {
		text = strings.Replace(text, arg.Type().String()+" "+arg.Ref(), arg.Type().String(), 1)
	}
	return text
}

// opaqueInstruction runs an atomic instruction or va_arg, which may read and write all that is shared.
func (r *run) opaqueInstruction(v *ir.Value) value {
	var args []argument
	for i, arg := range v.Args() {
		args = append(args, argument{i, r.use(arg), nil})
	}
	e := r.newEvent(operationOf(v), fmt.Sprint("an atomic or variadic ", v.Op()))
	e.args, e.seesShared = args, true
	r.advance(v.Op().String())
	r.shared, r.epoch = r.Apply("memory", term.Token, r.world), r.world
	return r.constrain(r.unknown("result", v.Type(), r.world), v.Type(), metaConstraint(v))
}
