package llirbridge

import (
	"math"
	"slices"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/value"

	"github.com/llpass/llpass/framework/ir"
)

// An update brings a function in line with its mirror. It touches only what
// differs, so the rest keeps all that llir could not show.
type update struct {
	*mirror
	placed map[instruction]*ir.Value // what each instruction of the mirror now is
	kept   map[*ir.Value]bool        // the values in placed
	listed map[instruction]bool      // the instructions that are in a block of the mirror
	live   map[*ir.Block]bool        // the blocks that the mirror has
}

func (m *mirror) apply() {
	m.checkHeaders()
	u := update{m, map[instruction]*ir.Value{}, map[*ir.Value]bool{}, map[instruction]bool{}, map[*ir.Block]bool{}}
	dead := u.arrangeBlocks()
	// New blocks first: one that takes over an invoke must copy it before it is replaced.
	for _, isNew := range [...]bool{true, false} {
		for _, b := range m.shown.Blocks {
			if target := m.blocks[b]; (target.Terminator() == nil) == isNew && u.placed[b.Term] == nil {
				u.placeTerminator(b.Term, target)
			}
		}
	}
	for _, b := range m.shown.Blocks {
		u.placeInstrs(b)
	}
	u.removeTheRest(dead)
	for _, b := range m.shown.Blocks {
		for _, inst := range instructionsOf(b) {
			u.setOperands(inst)
		}
	}
}

func (m *mirror) checkHeaders() {
	var changed []string
	for g, shown := range m.globals {
		if headerOf(shown) != m.constants[shown].text {
			changed = append(changed, g.Name())
		}
	}
	if len(changed) > 0 {
		lose("the pass changed @%s itself, and the bridge carries only a function's body", slices.Min(changed))
	}
}

// arrangeBlocks adds and orders blocks, and returns those that the mirror no longer has.
func (u *update) arrangeBlocks() []*ir.Block {
	if len(u.shown.Blocks) == 0 {
		reject("the pass left no blocks")
	}
	var previous *ir.Block
	for _, shown := range u.shown.Blocks {
		b := u.blocks[shown]
		if b == nil {
			b = u.f.NewBlock(nameFrom(shown.LocalIdent), previous)
			u.blocks[shown] = b
		} else if name := nameFrom(shown.LocalIdent); name != b.Name() {
			b.SetName(name)
		}
		if u.live[b] || shown.Term == nil {
			reject("the block %s is listed twice or has no terminator", shown.Ident())
		}
		if previous != nil && previous.Next() != b {
			b.MoveAfter(previous)
		}
		u.live[b], previous = true, b
		for _, inst := range instructionsOf(shown) {
			if u.listed[inst] {
				reject("%s is in the function twice", inst.LLString())
			}
			u.listed[inst] = true
		}
	}
	var dead []*ir.Block
	for b := range u.f.Blocks() {
		if !u.live[b] {
			dead = append(dead, b)
		}
	}
	return dead
}

// original returns what inst stood for, unless it is new or differs in more than its name and operands.
func (u *update) original(inst instruction) *shownInstr {
	was := u.instrs[inst]
	if was == nil || was.origin.Block() == nil || was.details != detailsOf(inst) {
		return nil
	}
	if _, isPhi := inst.(*llir.InstPhi); !isPhi {
		if operands, _ := u.split(inst); len(operands) != was.origin.NumArgs() {
			return nil
		}
	}
	return was
}

// split returns the operands of inst, and the blocks that it names.
func (u *update) split(inst instruction) (operands []value.Value, blocks []*ir.Block) {
	for _, operand := range operandsOf(inst) {
		if shown, ok := (*operand).(*llir.Block); !ok {
			operands = append(operands, *operand)
		} else {
			blocks = append(blocks, u.blocks[shown])
		}
	}
	return operands, blocks
}

func (u *update) place(inst instruction, v *ir.Value) {
	u.placed[inst], u.kept[v] = v, true
	if name := nameFrom(*field[llir.LocalIdent](inst, "LocalIdent")); name != v.Name() {
		v.SetName(name)
	}
}

func (u *update) placeTerminator(term instruction, b *ir.Block) {
	_, targets := u.split(term)
	for _, target := range targets {
		if !u.live[target] {
			reject("%s leads to a block that is not in the function", term.LLString())
		}
	}
	was, old := u.original(term), b.Terminator()
	v := old
	if was == nil || was.origin != old {
		if old != nil && old.HasUses() {
			old.ReplaceUses(ir.Poison(old.Type()))
		}
		if was != nil {
			v = ir.AtEnd(b).Copy(was.origin)
		} else {
			v = u.build(ir.AtEnd(b), term)
		}
	}
	for i, target := range targets {
		if b.Succ(i) != target {
			b.Out(i).Redirect(target)
		}
	}
	u.place(term, v)
}

// placeInstrs works backwards from the terminator, and moves only what is out of order.
func (u *update) placeInstrs(shown *llir.Block) {
	b := u.blocks[shown]
	next, nextIndex := b.Terminator(), math.MaxInt
	for _, inst := range slices.Backward(shown.Insts) {
		was := u.original(inst)
		_, isPhi := inst.(*llir.InstPhi)
		var v *ir.Value
		switch {
		case was != nil && was.block == b && isPhi:
			v = was.origin
		case was != nil && was.block == b && was.index < nextIndex:
			v, nextIndex = was.origin, was.index
		case was != nil && !isPhi:
			v = was.origin
			v.MoveBefore(next)
			forgetHidden(v, inst)
		case u.isNoCast(inst):
			continue
		default:
			v = u.build(ir.Before(next), inst)
		}
		if !isPhi {
			next = v
		}
		u.place(inst, v)
	}
}

// isNoCast reports whether inst is a new cast between pointers, which llir needs and package ir does not.
func (u *update) isNoCast(inst instruction) bool {
	cast, ok := inst.(*llir.InstBitCast)
	return ok && u.typeFrom(cast.From.Type()) == u.typeFrom(cast.To)
}

func (u *update) removeTheRest(dead []*ir.Block) {
	for v := range u.f.Instrs() {
		if u.kept[v] {
			continue
		}
		if v.Type() != ir.Void {
			v.ReplaceUses(u.successorOf(v))
		}
		v.Remove()
	}
	for _, b := range dead {
		b.Remove()
	}
}

// successorOf returns what has taken the place of a value that is gone, or poison.
func (u *update) successorOf(v *ir.Value) *ir.Value {
	if v.ID() < len(u.locals) {
		shown := u.locals[v.ID()]
		for range len(u.replaced) + 1 {
			if shown == nil {
				break
			}
			if inst, ok := shown.(instruction); !ok || u.listed[inst] {
				if w := u.valueFrom(shown); w.Type() == v.Type() {
					return w
				}
			}
			shown = u.replaced[shown]
		}
	}
	return ir.Poison(v.Type())
}

func (u *update) setOperands(inst instruction) {
	v := u.placed[inst]
	if v == nil {
		return
	}
	operands, blocks := u.split(inst)
	if v.Op() == ir.Phi {
		inputs := map[*ir.Block]value.Value{}
		for i, from := range blocks {
			inputs[from] = operands[i]
		}
		operands = nil
		for from := range v.Block().Preds() {
			if inputs[from] == nil {
				reject("%s has no input from %s", inst.LLString(), from)
			}
			operands = append(operands, inputs[from])
		}
	}
	changed := false
	for i, operand := range operands {
		if x := u.valueFrom(operand); x != v.Arg(i) {
			v.SetArg(i, x)
			changed = true
		}
	}
	if changed {
		forgetHidden(v, inst)
	}
}

// forgetHidden drops what the pass could not see, and so may have made false.
func forgetHidden(v *ir.Value, inst instruction) {
	v.SetFlags(flagsOf(inst))
	for kind := range v.Metas() {
		if kind != "prof" && kind != "llvm.loop" {
			v.SetMeta(kind, ir.Meta{})
		}
	}
}

func (u *update) valueFrom(shown value.Value) *ir.Value {
	switch shown := shown.(type) {
	case nil:
		reject("an operand is nil")
	case constant.Constant:
		return u.constantFrom(shown)
	case instruction:
		if v := u.placed[shown]; v != nil {
			return v
		}
		if u.isNoCast(shown) {
			return u.valueFrom(*shown.Operands()[0])
		}
	default:
		if v := u.origins[shown]; v != nil {
			return v
		}
	}
	reject("%s is used, but is not in the function", shown.Ident())
	return nil
}
