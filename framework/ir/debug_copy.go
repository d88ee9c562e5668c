package ir

import (
	"cmp"
	"fmt"

	"github.com/llpass/llpass/internal/source"
)

// An Inlining moves the debug information of a function's copied code to the call
// that it replaces. It is for module passes; transform.InlineCall uses one.
type Inlining struct {
	relocation
	call Meta // its location, or none if the caller has no debug information
	site Meta // a distinct copy of it, which tells this inlined body from others; or none
}

// InlinedAt prepares for a copy of callee's code to stand in place of call.
func InlinedAt(call *Value, callee *Func) *Inlining {
	in := &Inlining{}
	in.location = in.locate
	caller := call.fn
	if caller.dbg.IsNil() {
		return in
	}
	in.call = call.dbg
	if callee.dbg.IsNil() || callee.Attrs().Has(`"no-inline-line-tables"`) {
		return in
	}
	at := cmp.Or(call.dbg, MetaTuple(MetaString(source.MergedLocation), caller.dbg))
	if n := at.fields(); n.is("DILocation") {
		site := n.copied()
		site.distinct = true
		in.site = Meta{node: site}
	}
	return in
}

// Relocate gives the copied instruction v the location that it has in the caller. A loop that it closes gets a new ID.
func (in *Inlining) Relocate(v *Value) {
	if in.site.IsNil() {
		v.SetMeta("DIAssignID", Meta{})
		if v.op != Alloca && v.op != Phi {
			v.dbg = cmp.Or(v.dbg, in.call)
		}
	}
	in.apply(v)
}

// CopyRecord is [Builder.CopyRecord] for a record of the callee. It returns nil, and copies
// nothing, unless both functions have debug information.
func (in *Inlining) CopyRecord(at *Builder, r *Record) *Record {
	if in.site.IsNil() {
		return nil
	}
	c := at.CopyRecord(r)
	in.applyToRecord(c)
	return c
}

func (in *Inlining) locate(loc Meta) Meta {
	if in.site.IsNil() {
		return in.call
	}
	n := loc.fields()
	if !n.is("DILocation") {
		return in.call
	}
	return in.once(loc, n, func(c *node) {
		outer := in.site
		if at := n.ref("inlinedAt"); !at.IsNil() {
			outer = in.locate(at)
		}
		c.setRef("inlinedAt", outer)
	})
}

// A relocation rewrites all that an instruction says of its place in the source.
type relocation struct {
	location func(Meta) Meta
	copies   map[Meta]Meta
}

// once returns the one copy of old, whose node is n, and lets finish complete it.
func (rel *relocation) once(old Meta, n *node, finish func(*node)) Meta {
	if known, ok := rel.copies[old]; ok {
		return known
	}
	c := n.copied()
	rel.remember(old, Meta{node: c})
	finish(c)
	return Meta{node: c}
}

func (rel *relocation) remember(old, now Meta) {
	if rel.copies == nil {
		rel.copies = map[Meta]Meta{}
	}
	rel.copies[old] = now
}

func (rel *relocation) apply(v *Value) {
	v.edit()
	if !v.dbg.IsNil() {
		v.dbg = rel.location(v.dbg)
	}
	for _, a := range v.meta {
		switch a.kind {
		case "DIAssignID":
			v.attach(a.kind, rel.assignment(a.meta))
		case loopKind:
			v.attach(a.kind, rel.loopID(v.fn, a.meta))
		}
	}
}

func (rel *relocation) applyToRecord(r *Record) {
	r.save()
	r.dbg = rel.location(r.dbg)
	r.assignID = rel.assignment(r.assignID)
}

// assignment renews a DIAssignID, which may link a store and its records in one function only.
func (rel *relocation) assignment(id Meta) Meta {
	if n := id.fields(); n != nil {
		return rel.once(id, n, func(*node) {})
	}
	return id
}

// loopID renews the ID of a loop, with the locations of its start and end.
func (rel *relocation) loopID(f *Func, id Meta) Meta {
	if known, ok := rel.copies[id]; ok {
		return known
	}
	var properties []Meta
	for i := 1; i < id.Len(); i++ {
		property := id.At(i)
		if property.fields().is("DILocation") {
			property = rel.location(property)
		}
		if !property.IsNil() {
			properties = append(properties, property)
		}
	}
	rel.remember(id, f.NewLoopID(properties...))
	return rel.copies[id]
}

// CopySubprogram makes f, whose code was copied from another function, a function of its own to a debugger:
// it gets a copy of the other's DISubprogram, scopes and variables, and its loops get new IDs. It is for module passes.
func (f *Func) CopySubprogram(from *Func) {
	f.module.mustBeWhole()
	rel := &relocation{}
	rel.location = rel.rescope
	if n := from.dbg.fields(); n != nil {
		f.global.SetMeta("dbg", rel.once(from.dbg, n, func(c *node) {
			c.setString("linkageName", f.Name())
			var retained []Meta
			for old, i := n.ref("retainedNodes"), 0; i < old.Len(); i++ {
				// Local types stay with the original, which alone may list them.
				if now := rel.rescope(old.At(i)); now != old.At(i) {
					retained = append(retained, now)
				}
			}
			c.setRef("retainedNodes", MetaTuple(retained...))
		}))
	}
	for v := range f.Instrs() {
		rel.apply(v)
		for r := range v.Records() {
			rel.applyToRecord(r)
			r.variable = rel.rescope(r.variable)
		}
	}
}

// rescope returns the copy of a location, scope or variable that lies in a copied subprogram.
func (rel *relocation) rescope(m Meta) Meta {
	if known, ok := rel.copies[m]; ok {
		return known
	}
	n := m.fields()
	if n == nil {
		return m
	}
	switch n.shape.kind {
	case "DILocation", "DILexicalBlock", "DILexicalBlockFile", "DILocalVariable", "DILabel", "DIImportedEntity":
	default:
		return m
	}
	rel.remember(m, m)
	scope, at := rel.rescope(n.ref("scope")), rel.rescope(n.ref("inlinedAt"))
	if scope != n.ref("scope") || at != n.ref("inlinedAt") {
		c := n.copied()
		c.setRef("scope", scope)
		c.setRef("inlinedAt", at)
		rel.copies[m] = Meta{node: c}
	}
	return rel.copies[m]
}

// verifyLocations checks that the locations which a module pass has put in f belong to it.
func (f *Func) verifyLocations() *Error {
	if f.dbg.IsNil() {
		return nil
	}
	var good Meta // the last scope that was checked
	belongs := func(loc Meta) bool {
		n := loc.fields()
		for steps := 0; steps < maxScopes && !n.ref("inlinedAt").IsNil(); steps++ {
			n = n.ref("inlinedAt").fields()
		}
		if !n.is("DILocation") {
			return false
		}
		scope := n.ref("scope")
		if scope != good && subprogramOf(scope) != f.dbg {
			return false
		}
		good = scope
		return true
	}
	const problem = "the debug location is not one of this function's: see InlinedAt and Func.CopySubprogram"
	for b := f.first; b != nil; b = b.next {
		for v := b.first; v != nil; v = v.next {
			if v.pos != 0 && !f.relocated {
				continue
			}
			if !v.dbg.IsNil() && !belongs(v.dbg) {
				return f.faultAt(v, problem)
			}
			for r := range v.Records() {
				if !r.dbg.IsNil() && !belongs(r.dbg) {
					return f.faultAt(v, fmt.Sprintf("in the record of %s, %s", r.variable, problem))
				}
			}
		}
	}
	return nil
}

func subprogramOf(scope Meta) Meta {
	for range maxScopes {
		n := scope.fields()
		if n == nil || n.is("DISubprogram") {
			break
		}
		scope = n.ref("scope")
	}
	return scope
}
