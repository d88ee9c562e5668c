package ir

import "slices"

// An alias scope holds for one execution of its declaration, and the accesses that name it
// in !alias.scope and !noalias claim to belong to that. Copying the declaration, or moving
// an access ahead of it, can make such claims false. The function notes both, and when
// the pass ends it drops the claims that are in doubt, which is always sound.

// A scopeEdit is a copy or a move of an instruction that declares or names a scope.
type scopeEdit struct {
	original *Value
	twin     *Value // nil for a move
}

// DeclaredScopes returns the list of alias scopes that v declares, if it is a call of
// llvm.experimental.noalias.scope.decl, and otherwise the zero Meta.
func (v *Value) DeclaredScopes() Meta {
	if v.op != Call || len(v.args) != 2 || v.Intrinsic() != "llvm.experimental.noalias.scope.decl" {
		return Meta{}
	}
	return v.Arg(0).Metadata()
}

func (v *Value) namesScopes() bool {
	return len(v.meta) > 0 && (!v.Meta("alias.scope").IsNil() || !v.Meta("noalias").IsNil())
}

func (f *Func) noteScopeEdit(original, twin *Value) {
	if original.namesScopes() || twin != nil && !original.DeclaredScopes().IsNil() {
		f.scopeEdits = append(f.scopeEdits, scopeEdit{original, twin})
	}
}

// A scopeAudit tells which claims have outlasted a pass.
type scopeAudit struct {
	dom     *Dominators
	decls   map[Meta][]*Value
	lost    map[Meta]bool   // a copy of its declaration shares it
	renewed map[Meta]bool   // a copy of its declaration has another, and may run in its place
	copied  map[*Value]bool // it has a copy, which got the other scope
	moved   map[*Value]bool
}

// settleScopes drops the claims that the pass has put in doubt.
func (f *Func) settleScopes() {
	audit := auditScopeEdits(f.scopeEdits)
	if len(audit.lost)+len(audit.renewed)+len(audit.moved) == 0 {
		return
	}
	var claimants []*Value
	for v := range f.Instrs() {
		if v.namesScopes() {
			claimants = append(claimants, v)
		}
		scopes := v.DeclaredScopes().resolve().elems
		for _, scope := range scopes {
			audit.decls[scope] = append(audit.decls[scope], v)
		}
		if len(scopes) == 1 && audit.lost[scopes[0]] {
			v.Remove()
		}
	}
	audit.dom = f.Dominators()
	for _, v := range claimants {
		audit.dropStaleClaims(v)
	}
}

func auditScopeEdits(edits []scopeEdit) *scopeAudit {
	audit := &scopeAudit{
		decls: map[Meta][]*Value{}, lost: map[Meta]bool{}, renewed: map[Meta]bool{},
		copied: map[*Value]bool{}, moved: map[*Value]bool{},
	}
	for _, edit := range edits {
		if edit.twin == nil {
			audit.moved[edit.original] = true
			continue
		}
		audit.copied[edit.original] = true
		audit.moved[edit.twin] = true // it too must stand behind the declarations that it names
		if edit.twin.block == nil {
			continue
		}
		declared := edit.twin.DeclaredScopes().resolve().elems
		for _, scope := range edit.original.DeclaredScopes().resolve().elems {
			if slices.Contains(declared, scope) {
				audit.lost[scope] = true
			} else {
				audit.renewed[scope] = true
			}
		}
	}
	return audit
}

func (a *scopeAudit) isStale(v *Value, scope Meta) bool {
	decls := a.decls[scope]
	switch {
	case a.lost[scope], a.renewed[scope] && !a.copied[v]:
		return true
	case len(decls) == 0, !a.renewed[scope] && !a.moved[v]:
		return false
	}
	return !slices.ContainsFunc(decls, func(decl *Value) bool { return a.dom.IsAvailable(decl, v) })
}

func (a *scopeAudit) dropStaleClaims(v *Value) {
	isStale := func(scope Meta) bool { return a.isStale(v, scope) }
	if slices.ContainsFunc(v.Meta("alias.scope").resolve().elems, isStale) {
		v.SetMeta("alias.scope", Meta{}) // all of it, as a shorter list would claim more
	}
	excluded := v.Meta("noalias").resolve().elems
	if !slices.ContainsFunc(excluded, isStale) {
		return
	}
	var rest Meta
	if kept := slices.DeleteFunc(slices.Clone(excluded), isStale); len(kept) > 0 {
		rest = MetaTuple(kept...)
	}
	v.SetMeta("noalias", rest)
}
