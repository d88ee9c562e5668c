package ir

import "slices"

// A journal holds the old state of whatever has been changed inside [Func.Try].
type journal struct {
	undo     []func()
	attempt  uint32 // 0 outside Try
	attempts uint32
}

// Try calls change, and undoes all that it did to f unless it returns true. It
// reports what change returned. After undoing, f counts as unchanged, its old
// values and blocks are as they were, and the new ones are removed. Calls may nest.
//
// This lets a pass reshape code to see whether it can do anything, and leave it
// byte for byte if not. The cost is that of what was touched.
func (f *Func) Try(change func() bool) bool {
	state, mark, outer, caches := f.funcState, len(f.undo), f.attempt, slices.Clone(f.caches)
	dominators, indexed := f.dominators, f.described != nil
	f.attempts++
	f.attempt = f.attempts
	keep := change()
	f.attempt = outer
	if !keep {
		for _, undo := range slices.Backward(f.undo[mark:]) {
			undo()
		}
		f.undo, f.funcState, f.caches, f.dominators = f.undo[:mark], state, caches, dominators
		if !indexed && f.described != nil { // it knows nothing of what has come back
			f.indexRecords()
		}
	}
	if outer == 0 {
		f.undo = nil
	}
	return keep
}

// save must be called before any field of a local value is written.
func (v *Value) save() {
	if v.fn.attempt != 0 {
		v.remember()
	}
}

func (v *Value) remember() {
	f := v.fn
	if v.saved == f.attempt {
		return
	}
	old, args := *v, make([]*Value, len(v.args))
	for i := range args {
		args[i] = v.args[i].value
	}
	v.saved = f.attempt
	f.undo = append(f.undo, func() {
		for i := range v.args {
			v.args[i].unlink()
		}
		old.uses = v.uses
		*v = old
		v.setRecords(v.records)
		for i, arg := range args {
			v.args[i] = operand{value: arg, user: v}
			if v.block != nil {
				v.args[i].link()
			}
		}
		if v.block != nil {
			v.block.numbered = false
			f.touch(v)
		}
	})
}

// save must be called before any field of a block, or any of its edges, is written.
func (b *Block) save() {
	if b.fn.attempt != 0 {
		b.remember()
	}
}

func (b *Block) remember() {
	f := b.fn
	if b.saved == f.attempt {
		return
	}
	old := *b
	old.succs, old.preds, old.numbered = slices.Clone(b.succs), slices.Clone(b.preds), false
	b.saved = f.attempt
	f.undo = append(f.undo, func() { *b = old })
}

// save must be called before any field of a record is written.
func (r *Record) save() {
	if f := r.fn; f.attempt != 0 {
		old := *r
		old.args = slices.Clone(r.args)
		f.undo = append(f.undo, func() { *r = old })
	}
}
