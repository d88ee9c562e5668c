package ir

import "slices"

// initEdits are changes to an initialiser that wait until it is read, so that N of them
// to a table of N entries take linear time.
type initEdits struct {
	replaced map[*Global]*Value
	appended []*Value
	brought  map[*Global]bool // by the constants above
}

// deferEdit notes that the constant c is about to become part of g's initialiser.
func (g *Global) deferEdit(c *Value) *initEdits {
	g.names(nil)
	if g.deferred == nil {
		g.deferred = &initEdits{replaced: map[*Global]*Value{}, brought: map[*Global]bool{}}
	}
	eachGlobal(c, func(named *Global) {
		g.deferred.brought[named] = true
		g.uses.names[named] = true
	})
	if g.module.uses.built {
		findInConst(c, GlobalUse{Global: g}, listUse)
	}
	return g.deferred
}

func (g *Global) appendToInit(c *Value) {
	g.edit()
	edits := g.deferEdit(c)
	edits.appended = append(edits.appended, c)
}

func (g *Global) replaceInInit(old *Global, c *Value) {
	if g.kind == function {
		g.properties = slices.Clone(g.properties)
		g.constants(func(held **Value) { *held = substitute(*held, map[*Global]*Value{old: c}) })
		g.uses.names = nil
		g.module.touchGlobal(g)
		g.updateBody()
		return
	}
	if g.deferred != nil && g.deferred.brought[old] {
		g.settleInit()
	}
	g.names(nil)
	delete(g.uses.names, old)
	g.deferEdit(c).replaced[old] = c
}

func (g *Global) settleInit() {
	edits := g.deferred
	if edits == nil {
		return
	}
	g.deferred = nil
	g.init = substitute(g.init, edits.replaced)
	if len(edits.appended) > 0 {
		elems := make([]*Value, g.init.typ.Len())
		for i := range elems {
			elems[i] = g.init.Elem(i)
		}
		elems = append(elems, edits.appended...)
		g.setType(ArrayType(len(elems), g.address.elem.elem))
		g.init = Aggregate(g.address.elem, elems...)
	}
}

// substitute returns c with other constants in place of some globals. The address of a block stays in its function.
func substitute(c *Value, replaced map[*Global]*Value) *Value {
	if c.op == GlobalAddress && replaced[c.Global()] != nil {
		return replaced[c.Global()]
	}
	if len(c.args) == 0 || c.rare.pool == nil || c.op == BlockAddress {
		return c
	}
	args, changed := make([]*Value, len(c.args)), false
	for i := range args {
		old := c.args[i].value
		args[i] = substitute(old, replaced)
		if args[i] != old {
			changed = true
			if c.op == ConstExpr && old.typ.elem != nil {
				args[i] = retype(args[i], old.typ)
			}
		}
	}
	switch {
	case !changed:
		return c
	case c.op == ConstOther && len(args) == 1 && args[0].op != GlobalAddress:
		return args[0]
	}
	return compound(Value{op: c.op, typ: c.typ, elem: c.elem, bits: c.bits, pred: c.pred, flags: c.flags, name: c.name}, *c.rare, args...)
}

// survivor returns c with the heirs of removed globals in their place, or nil if one has none.
func survivor(c *Value) *Value {
	for range maxHeirs {
		var heirs map[*Global]*Value
		lost := false
		eachGlobal(c, func(g *Global) {
			if !g.removed {
				return
			}
			if heirs == nil {
				heirs = map[*Global]*Value{}
			}
			heirs[g] = g.heir
			lost = lost || g.heir == nil
		})
		if heirs == nil {
			return c
		}
		if lost {
			break
		}
		c = substitute(c, heirs)
	}
	return nil
}
