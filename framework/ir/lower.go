package ir

import (
	"fmt"
	"slices"
	"strings"
)

// One plugin serves every release, so what it adds may be spelled for a newer LLVM than the
// module's. This file respells it. What cannot be said is a promise, and may be left out.

// loweringParser returns a parser for text that a pass adds. It is not for reuse.
func (m *Module) loweringParser() *parser {
	p := new(parser)
	p.start(m)
	p.lowering = true
	return p
}

func (m *Module) inDialect(t *Type) *Type {
	if m.dialect.TypedPointers {
		return t.typed()
	}
	return t
}

// retype returns the constant c as one of type t, which differs at most in what its pointers point to.
func retype(c *Value, t *Type) *Value {
	switch {
	case c.typ == t || c.typ.typed() == t || !c.typ.fits(t):
		return c
	case c.op == ConstZero || c.IsUndefined():
		return simpleConst(c.op, t, c.name)
	case c.op != ConstAggregate:
		return ConstCast(BitCast, c, t)
	}
	elems := make([]*Value, t.Len())
	for i := range elems {
		elems[i] = c.Elem(i)
	}
	return Aggregate(t, elems...)
}

// paramType returns the type of a parameter. LLVM 14 wants one that is byval or the like to point to the attribute's type.
func (p *parser) paramType(t *Type, attrs Attrs) *Type {
	if p.lowering && t.IsPointer() && attrs.pointee() != nil {
		return p.m.pointerTo(attrs.pointee(), t.AddrSpace())
	}
	return t
}

func (a Attrs) pointee() *Type {
	for _, item := range a.items() {
		if item.typ != nil && item.name != "range" {
			return item.typ
		}
	}
	return nil
}

func lowerFlags(op Op, flags Flags, release int) Flags {
	flags &= flagsOf(op, release)
	if flags&InBounds != 0 {
		flags |= NUSW
	}
	return flags
}

// firstReleaseOf returns the oldest LLVM that reads an attribute.
func firstReleaseOf(name string) int {
	switch name {
	case "allocalign", "allocptr", "allockind", "fn_ret_thunk_extern", "nosanitize_bounds", "presplitcoroutine":
		return 15
	case "memory", "skipprofile":
		return 16
	case "nofpclass":
		return 17
	case "writable", "dead_on_unwind", "optdebug", "coro_only_destroy_when_complete":
		return 18
	case "range", "initializes", "hybrid_patchable", "sanitize_numerical_stability":
		return 19
	case "noext", "nodivergencesource", "sanitize_realtime", "sanitize_realtime_blocking", "sanitize_type", "coro_elide_safe":
		return 20
	case "captures", "dead_on_return":
		return 21
	case "nocreateundeforpoison", "sanitize_alloc_token":
		return 22
	case "denormal_fpenv", "flatten", "noipa", "nooutline":
		return 23
	}
	return 0
}

// appendLowered appends what says as much of item as the module's release can.
func (m *Module) appendLowered(items []attr, item attr) []attr {
	release := m.dialect.Release
	switch {
	case item.name == "uwtable" && release < 15:
		return append(items, attr{name: item.name})
	case release >= firstReleaseOf(item.name):
		return append(items, item)
	case item.name == "captures" && item.value == "none":
		return append(items, attr{name: "nocapture"})
	case item.name != "memory" || strings.Contains(item.value, ","):
		return items
	}
	access := item.value
	if place, rest, ok := strings.Cut(access, ":"); ok {
		if place != "argmem" && place != "inaccessiblemem" {
			return items
		}
		items = append(items, attr{name: place + "only"})
		access = strings.TrimSpace(rest)
	}
	if name := map[string]string{"none": "readnone", "read": "readonly", "write": "writeonly"}[access]; name != "" {
		items = append(items, attr{name: name})
	}
	return items
}

// lowerAttrs respells a list of attributes that the parser has just read.
func (p *parser) lowerAttrs(attrs Attrs) Attrs {
	var items []attr
	for _, item := range attrs.items() {
		items = p.m.appendLowered(items, item)
	}
	if strings.Contains(attrs.String(), "#") && !p.ownGroups && len(strings.Fields(attrs.String())) == 1 {
		return attrs // one of the module's groups
	}
	return newAttrs(items, "")
}

// accept checks and respells the attributes that a pass has made with [Attrs.With].
func (m *Module) accept(attrs Attrs, place attrPlace) Attrs {
	if !slices.ContainsFunc(attrs.items(), func(item attr) bool { return item.unchecked }) {
		return attrs
	}
	p := m.parser()
	p.lowering = true
	defer func() {
		p.lowering = false
		m.done(p)
	}()
	var items []attr
	for _, item := range attrs.items() {
		if !item.unchecked {
			items = append(items, item)
			continue
		}
		text := item.String()
		if err := p.try("", text, 0, func() {
			read := p.attribute(nil, place, false)
			if p.pos < len(text) || len(read) != 1 {
				p.failAt(0, "this is not one attribute")
			}
			items = m.appendLowered(items, read[0])
		}); err != nil {
			panic(fmt.Sprintf("ir: cannot set the attribute %s: %s (the name of a string attribute includes its quotes)", text, err.Msg))
		}
	}
	return newAttrs(items, "")
}

// lowerCalls declares the intrinsics that added text calls, and spells its records as the module does.
func (f *Func) lowerCalls() {
	m := f.module
	asCalls := m.dialect.Release < 19 || m.byName["llvm.dbg.value"] != nil || m.byName["llvm.dbg.declare"] != nil
	for v := range f.Instrs() {
		if g := v.CalledFunc(); g != nil && g.intrinsic != "" && m.byName[g.address.name] != g {
			v.SetArg(len(v.args)-1, f.Declare(g.Name(), v.elem))
		} else if g != nil { // with typed pointers, its arguments are cast rather than the function
			v.elem, v.typ = g.address.elem, g.address.elem.elem
		}
		for r := range v.Records() {
			if !asCalls {
				r.asCall = nil
				continue
			}
			if r.asCall == nil {
				r.asCall = new(recordCall)
			}
			f.Declare(recordCallees[r.kind], recordSignature(r.kind))
		}
	}
}
