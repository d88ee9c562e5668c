package transform

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// inlinedScopes keep what a callee promises of aliasing true of one call of it, and of no other.
// Its alias scopes are renewed, and each noalias parameter becomes a scope.
type inlinedScopes struct {
	plan    *scopePlan
	renewed map[ir.Meta]ir.Meta
	params  []ir.Meta // the scopes of plan.params
}

// A scopePlan is what a function says of aliasing.
type scopePlan struct {
	scopes     []ir.Meta
	undeclared []ir.Meta // they hold for a run of the function
	params     []*ir.Value
	escapes    []bool // by place in params: a pointer that is loaded or returned may be based on it
}

// maxParamScopes bounds the lists that each access gets.
const maxParamScopes = 8

var scopePlans = &ir.Analysis[*scopePlan]{Compute: func(f *ir.Func) *scopePlan {
	plan, declared := &scopePlan{}, map[ir.Meta]bool{}
	note := func(list ir.Meta, declares bool) {
		for i := 0; !list.IsNil() && i < list.Len(); i++ {
			was, seen := declared[list.At(i)]
			if !seen {
				plan.scopes = append(plan.scopes, list.At(i))
			}
			declared[list.At(i)] = was || declares
		}
	}
	for v := range f.Instrs() {
		note(v.Meta("alias.scope"), false)
		note(v.Meta("noalias"), false)
		note(v.DeclaredScopes(), true)
	}
	plan.undeclared = slices.DeleteFunc(slices.Clone(plan.scopes), func(scope ir.Meta) bool { return declared[scope] })
	for _, param := range f.Params() {
		if !param.Attrs().Has("noalias") || param.Attrs().Has("byval") || len(plan.params) == maxParamScopes {
			continue
		}
		if accessed, escapes := tracePointer(param, 0); accessed {
			plan.params = append(plan.params, param)
			plan.escapes = append(plan.escapes, escapes)
		}
	}
	return plan
}}

// tracePointer reports whether a load or store goes through p, and whether anything else takes it.
func tracePointer(p *ir.Value, depth int) (accessed, escapes bool) {
	const deepest = 8
	for use := range p.Uses() {
		switch user := use.User; {
		case user.Op() == ir.Load || user.Op() == ir.Store && use.Index == 1:
			accessed = true
		case (user.Op() == ir.GEP || user.Op() == ir.BitCast) && depth < deepest:
			through, further := tracePointer(user, depth+1)
			accessed, escapes = accessed || through, escapes || further
		default:
			escapes = true
		}
	}
	return accessed, escapes
}

// declare makes the scopes of one inlined call, which starts at at.
func (s *inlinedScopes) declare(at *ir.Builder, callee *ir.Func) {
	f := at.Block().Func()
	s.plan = scopePlans.Of(callee)
	if len(s.plan.scopes) > 0 {
		s.renewed = make(map[ir.Meta]ir.Meta, len(s.plan.scopes))
	}
	for _, scope := range s.plan.scopes {
		s.renewed[scope] = f.NewLoopID(scope.At(1)) // a distinct node, in the same domain
	}
	for _, scope := range s.plan.undeclared {
		declareScope(at, s.renewed[scope])
	}
	if len(s.plan.params) == 0 {
		return
	}
	domain := f.NewLoopID()
	for range s.plan.params {
		scope := f.NewLoopID(domain)
		s.params = append(s.params, scope)
		declareScope(at, scope)
	}
}

func declareScope(at *ir.Builder, scope ir.Meta) {
	at.Intrinsic("llvm.experimental.noalias.scope.decl", ir.Void, ir.MetaTuple(scope).AsArg())
}

// apply gives the copy of an instruction its claims.
func (s *inlinedScopes) apply(old, now *ir.Value) {
	if len(s.renewed) == 0 && len(s.params) == 0 {
		return
	}
	if list := old.DeclaredScopes(); !list.IsNil() {
		now.SetArg(0, s.list(list, nil).AsArg())
	}
	var inside, outside []ir.Meta
	if old.Op() == ir.Load || old.Op() == ir.Store {
		object := analysis.UnderlyingObject(old.Address())
		for i, param := range s.plan.params {
			if object == param {
				inside = append(inside, s.params[i])
			} else if isOtherObject(object, s.plan.escapes[i]) {
				outside = append(outside, s.params[i])
			}
		}
	}
	now.SetMeta("alias.scope", s.list(old.Meta("alias.scope"), inside))
	now.SetMeta("noalias", s.list(old.Meta("noalias"), outside))
}

// isOtherObject reports whether object cannot be based on some parameter that it is not.
func isOtherObject(object *ir.Value, paramEscapes bool) bool {
	switch object.Op() {
	case ir.Param, ir.Alloca, ir.GlobalAddress:
		return true
	case ir.Load, ir.Call, ir.Invoke:
		return !paramEscapes
	}
	return false
}

// list returns the renewed scopes of a list, and more.
func (s *inlinedScopes) list(old ir.Meta, more []ir.Meta) ir.Meta {
	for i := range old.Len() {
		more = append(more, s.renewed[old.At(i)])
	}
	if len(more) == 0 {
		return ir.Meta{}
	}
	return ir.MetaTuple(more...)
}
