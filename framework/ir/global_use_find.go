package ir

import "slices"

// findUses reports each place in f's body that names a global, some more than once.
func (f *Func) findUses(found func(GlobalUse)) {
	for b := f.first; b != nil; b = b.next {
		for v := b.first; v != nil; v = v.next {
			v.findUses(found)
			for r := range v.Records() {
				r.findUses(found)
			}
		}
	}
}

func (v *Value) findUses(found func(GlobalUse)) {
	for i := range v.args {
		switch o := &v.args[i]; {
		case o.prev != nil || o.value == nil: // only a local value is in a list of uses
		case o.value.op == MetadataArg:
			meta := o.value.rare.meta
			meta.node.findUses(GlobalUse{Instr: v, Meta: meta}, nil, found)
		case o.value.fn == nil:
			findInConst(o.value, GlobalUse{Instr: v}, found)
		}
	}
	for _, a := range v.meta {
		if a.meta.node.kind != numberedNode {
			a.meta.node.findUses(GlobalUse{Instr: v, Meta: a.meta}, nil, found)
		}
	}
}

func (r *Record) findUses(found func(GlobalUse)) {
	if r.asCall != nil {
		if g := r.fn.module.byName[recordCallees[r.kind]]; g != nil {
			found(GlobalUse{Record: r, of: g})
		}
	}
	for i := range r.args {
		if arg := r.Arg(i); arg != nil && arg.IsConst() {
			findInConst(arg, GlobalUse{Record: r}, found)
		}
	}
}

// findUses reports place for each global that n names, without passing a numbered node.
func (n *node) findUses(place GlobalUse, above []*node, found func(GlobalUse)) {
	if n == nil || n.pool == nil || n.kind == numberedNode || slices.Contains(above, n) {
		return
	}
	if n.value != nil {
		findInConst(n.value, place, found)
	}
	for _, elem := range n.elems {
		// The debug nodes that a pass makes are many, and lead to each other.
		if inner := elem.node; inner != nil && (inner.shape == nil || inner.text != "") {
			inner.findUses(place, append(above, n), found)
		}
	}
}

func findInConst(c *Value, place GlobalUse, found func(GlobalUse)) {
	eachGlobal(c, func(g *Global) {
		place.of = g
		found(place)
	})
}

func eachGlobal(c *Value, visit func(*Global)) {
	if c.op == GlobalAddress {
		visit(c.Global())
	}
	if len(c.args) > 0 && c.rare.pool != nil {
		for i := range c.args {
			eachGlobal(c.args[i].value, visit)
		}
	}
}

func namesGlobal(c *Value, g *Global) bool {
	found := false
	if c != nil && c.IsConst() {
		eachGlobal(c, func(named *Global) { found = found || named == g })
	}
	return found
}

// constants visits the constants that g's definition holds, but for those in a body.
func (g *Global) constants(visit func(**Value)) {
	g.settleInit()
	if g.init != nil {
		visit(&g.init)
	}
	if g.personality != nil {
		visit(&g.personality)
	}
	for i := range g.properties {
		if g.properties[i].value != nil {
			visit(&g.properties[i].value)
		}
	}
}
