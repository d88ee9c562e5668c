package encode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/prove/term"
)

// broken returns whether a promise that is not modelled fails for some operands. As that is
// an unknown function, the target may keep or drop a promise, but not add or move one.
func (p *pair) broken(name string, operands ...*term.Term) *term.Term {
	fails := p.Apply("broken "+name, term.Bool, operands...)
	p.oddities = append(p.oddities, fails)
	return fails
}

// promise makes it undefined behaviour to break a promise. The detail tells it from others of its kind.
func (r *run) promise(what, detail string, operands ...*term.Term) {
	r.undefinedIf(r.broken(what+detail, operands...), "the target adds or moves "+what+", which is not modelled")
}

// hintKinds are the kinds of metadata that promise nothing, and !llvm.loop.
var hintKinds = []string{
	"dbg", "prof", "llvm.loop", "srcloc", "nosanitize", "annotation", "unpredictable", "nontemporal", "heapallocsite",
	"DIAssignID", "make.implicit", "irr_loop", "misexpect", "pcsections", "memprof", "callsite",
}

func (r *run) promiseMetadata(v *ir.Value) {
	for kind, m := range v.Metas() {
		if slices.Contains(hintKinds, kind) || slices.Contains(valueAttrs, kind) && (v.Op() == ir.Load || v.Op().IsCall()) {
			continue
		}
		operands := []*term.Term{r.world}
		if kind == "alias.scope" || kind == "noalias" {
			operands = append(operands, r.scopes)
		}
		for _, arg := range v.Args() {
			if arg == v.Address() || v.Address() == nil && arg != v.Callee() {
				// A pointer that is undef cannot be used anyway.
				x := r.peek(arg).rewrite(r.Refresh(func(variable *term.Term) *term.Term { return r.Int(variable.Width(), 0) }))
				for _, l := range x {
					operands = append(operands, l.bits)
				}
			}
		}
		r.promise("!"+kind, fmt.Sprint(r.spell(m), v.Op() == ir.Load), operands...)
	}
}

// promiseLoop notes what the metadata of a back edge promises.
func (r *run) promiseLoop(latch *ir.Value) {
	id := latch.Meta("llvm.loop")
	for i := 1; i < id.Len(); i++ {
		switch property := id.At(i); property.At(0).Text() {
		case "llvm.loop.mustprogress": // a loop that is unrolled to its end makes progress
			if r.mode.Rounds == 0 && !r.source.f.Attrs().Has("mustprogress") {
				r.promise("llvm.loop.mustprogress", "", r.world)
			}
		case "llvm.loop.parallel_accesses":
			r.promise("llvm.loop.parallel_accesses", r.spell(property), r.world)
		}
	}
}

// spell returns the contents of metadata, which unlike its number a module's printer leaves alone.
func (r *run) spell(m ir.Meta) string {
	if text, ok := r.spellings[m]; ok {
		return text
	}
	text := m.String()
	r.spellings[m] = text // for a node that is its own identity
	if m.Len() > 0 {
		parts := make([]string, m.Len())
		for i := range parts {
			parts[i] = r.spell(m.At(i))
		}
		// A number stands for the text, which would otherwise double with each level.
		text = fmt.Sprint("!{", r.Apply(strings.Join(parts, ","), term.Token).ID(), "}")
	}
	r.spellings[m] = text
	return text
}

// promiseAccess notes what the attributes of the function and its parameters promise of an access.
func (r *run) promiseAccess(at pointer, length *term.Term, writes bool) {
	if o := r.known[at.block]; o != nil && (o.isConstant() || o.region != nil && !o.region.isParam) {
		return
	}
	right, forbidding := interp.MayRead, "writeonly"
	if writes {
		right, forbidding = interp.MayWrite, "readonly"
	}
	reach := interp.ReachOf(r.source.f.Attrs())
	allowed := reach.Args&reach.Other&right != 0
	for i, param := range r.source.f.Params() {
		attrs := param.Attrs()
		if param.Type().IsPointer() && r.args[i][0].block == at.block {
			allowed = reach.Args&right != 0 && !attrs.Has(forbidding) && !attrs.Has("readnone")
			break
		}
		allowed = allowed && !attrs.Has(forbidding) && !attrs.Has("readnone")
	}
	if !allowed {
		r.promise("an access that an attribute of the function may forbid", fmt.Sprint(writes), at.block)
	}
	exclusive := slices.ContainsFunc(r.source.f.Params(), func(param *ir.Value) bool { return param.Attrs().Has("noalias") })
	if exclusive && writes { // even a store that changes nothing can break noalias
		const why = "the target adds a store, which noalias may forbid"
		somewhere := r.anyPlace()
		hit := r.And(r.Eq(somewhere.block, at.block), r.Less(r.Sub(somewhere.address, at.address), length, false))
		r.undefinedIf(r.And(hit, r.broken("noalias")), why)
	}
}

// hintAttrs are the attributes that promise nothing, and change only how code is made.
var hintAttrs = []string{
	"cold", "hot", "noinline", "alwaysinline", "inlinehint", "nomerge", "noduplicate", "optsize", "minsize", "optnone", "uwtable",
	"nonlazybind", "ssp", "sspreq", "sspstrong", "noredzone", "immarg", "nocreateundeforpoison",
}

// conventionAttrs are the attributes that say how to pass something or what to call, and so must stay.
var conventionAttrs = []string{
	"zeroext", "signext", "noext", "inreg", "byval", "byref", "sret", "inalloca", "preallocated", "elementtype", "nest",
	"swiftself", "swiftasync", "swifterror", "alignstack", "nobuiltin", "strictfp", "convergent",
}

// An attrSummary is the attributes of a header or a call that are not modelled, each with its place.
type attrSummary struct{ conventions, promises []string }

func (s *attrSummary) add(place string, attrs ir.Attrs) {
	for name, value := range attrs.All() {
		text := name
		if value != "" {
			text += "(" + value + ")"
		}
		switch {
		case slices.Contains(conventionAttrs, name) || name == "align" && attrs.Has("byval"):
			s.conventions = append(s.conventions, text+place)
		case slices.Contains(valueAttrs, name) || slices.Contains(hintAttrs, name) || name == "nounwind" || name == "noreturn":
		default:
			s.promises = append(s.promises, text+place)
		}
	}
}

// summarize sums up the attributes of some calls or functions, which have so many arguments.
func summarize(args int, holders ...*ir.Value) (s attrSummary) {
	for _, v := range holders {
		s.add("", v.Attrs())
		s.add(" on the result", v.ResultAttrs())
		for i := range args {
			s.add(fmt.Sprint(" on argument ", i+1), v.ArgAttrs(i))
		}
	}
	slices.Sort(s.conventions)
	slices.Sort(s.promises)
	return attrSummary{slices.Compact(s.conventions), slices.Compact(s.promises)}
}

// firstNew returns the first of some promises that is not among the old, which are sorted, or "".
func firstNew(old, promises []string) string {
	for _, promise := range promises {
		if _, found := slices.BinarySearch(old, promise); !found {
			return promise
		}
	}
	return ""
}

func checkHeaders(source, target *ir.Func) {
	was, now := source.Global().Address(), target.Global().Address()
	before, after := summarize(len(source.Params()), was), summarize(len(target.Params()), now)
	switch {
	case source.Type().String() != target.Type().String() || was.Convention() != now.Convention() || !slices.Equal(before.conventions, after.conventions):
		unsupported("a change of signature")
	case firstNew(before.promises, after.promises) != "":
		panic(stop{Unsupported("the target adds " + firstNew(before.promises, after.promises) + ", which is not modelled")})
	case source.Attrs().Has("null_pointer_is_valid") || source.Attrs().Has("presplitcoroutine") || source.Attrs().Has("naked"):
		unsupported("a coroutine, a naked function, or one in which null is valid")
	case flushesDenormals(source) != flushesDenormals(target) || source.Layout().BitsOf(ir.Ptr) != target.Layout().BitsOf(ir.Ptr):
		unsupported("a change of target")
	}
}

// checkSameGlobal makes sure that a name means the same in both modules, or is in only one.
func (p *pair) checkSameGlobal(name string) {
	was, now := p.source.f.Module().Global(name), p.target.f.Module().Global(name)
	switch {
	case was == now || now == nil:
	case was == nil && now.IsVariable() && !now.IsConstant():
		unsupported("the new variable @%s", name)
	case was != nil && !SameGlobal(was, now):
		unsupported("the change to @%s", name)
	}
}

// SameGlobal reports whether two globals hold and promise the same. It does not look at the bodies of functions.
func SameGlobal(was, now *ir.Global) bool {
	x, y := was.Address(), now.Address()
	same := x.ElemType().String() == y.ElemType().String() && was.IsConstant() == now.IsConstant() && was.IsReplaceable() == now.IsReplaceable()
	if !was.IsFunc() {
		same = same && x.Align() == y.Align() && (was.Init() == nil) == (now.Init() == nil)
		return same && (was.Init() == now.Init() || was.Init().String() == now.Init().String())
	}
	for i := 0; same && i < x.ElemType().Len(); i++ {
		same = x.ArgAttrs(i).Equal(y.ArgAttrs(i))
	}
	return same && x.Attrs().Equal(y.Attrs()) && x.ResultAttrs().Equal(y.ResultAttrs())
}
