package ir

import "slices"

// LandingPad builds the start of a block that an Invoke unwinds to. Its type is usually { ptr, i32 }.
// A clause that is an array is a filter, and any other a catch.
func (b *Builder) LandingPad(t *Type, cleanup bool, clauses ...*Value) *Value {
	v := b.build(LandingPad, t, clauses...)
	if cleanup {
		v.flags = Cleanup
	}
	return v
}

// within returns the operand of a pad that lies in parent, which is nil at the top.
func within(parent *Value) *Value {
	if parent == nil {
		return Zero(tokenType)
	}
	return parent
}

// CatchSwitch ends the block by trying the handlers, and then unwinding to a block, or for nil to
// the caller. The parent is the pad that it lies within, or nil.
func (b *Builder) CatchSwitch(parent *Value, unwind *Block, handlers ...*Block) *Value {
	if unwind != nil {
		handlers = append(slices.Clip(handlers), unwind)
	}
	v := b.terminate(CatchSwitch, tokenType, []*Value{within(parent)}, handlers...)
	v.rare = &rare{unwinds: unwind != nil}
	return v
}

// CatchPad builds the start of a handler of a CatchSwitch.
func (b *Builder) CatchPad(catchSwitch *Value, args ...*Value) *Value {
	return b.build(CatchPad, tokenType, append([]*Value{catchSwitch}, args...)...)
}

// CleanupPad builds the start of a cleanup, within the pad parent or nil.
func (b *Builder) CleanupPad(parent *Value, args ...*Value) *Value {
	return b.build(CleanupPad, tokenType, append([]*Value{within(parent)}, args...)...)
}

// CatchRet ends the block by leaving a CatchPad.
func (b *Builder) CatchRet(pad *Value, to *Block) *Value {
	return b.terminate(CatchRet, Void, []*Value{pad}, to)
}

// CleanupRet ends the block by leaving a CleanupPad for the next pad, or for nil the caller.
func (b *Builder) CleanupRet(pad *Value, unwind *Block) *Value {
	if unwind == nil {
		return b.terminate(CleanupRet, Void, []*Value{pad})
	}
	return b.terminate(CleanupRet, Void, []*Value{pad}, unwind)
}
