package ir

import (
	"iter"
)

// A RecordKind says what a [Record] tells the debugger.
type RecordKind uint8

// The kinds of record.
const (
	DebugValue        RecordKind = iota // the variable has this value from here on
	DebugDeclare                        // the variable lives at this address
	DebugAssign                         // as DebugValue; the last operand is the address that it is stored to
	DebugLabel                          // a source label
	DebugAddr                           // the variable lives at this address from here on
	DebugDeclareValue                   // the variable has this value throughout
)

var recordNames = [...]string{"value", "declare", "assign", "label", "addr", "declare_value"}

// recordCallees are the intrinsics that older releases call in place of records.
var recordCallees = [...]string{"llvm.dbg.value", "llvm.dbg.declare", "llvm.dbg.assign", "llvm.dbg.label", "llvm.dbg.addr", "llvm.dbg.declare_value"}

// A Record is debug information about a source variable or label, which stands
// before an instruction. It is read from and printed as either #dbg_* or a call of
// llvm.dbg.*. It is not a use: an operand that is removed, or that no longer
// dominates the record, becomes what replaced it, or else "optimised out".
type Record struct {
	fn      *Func
	next    *Record
	at      *Value // for the last of a ring: the instruction that it stands before
	kind    RecordKind
	list    bool // the value operands are a DIArgList
	removed bool
	args    []*Value // nil stands for empty metadata

	variable, expr      Meta
	assignID, storeExpr Meta
	dbg                 Meta
	asCall              *recordCall
}

// recordCall is the rest of a record that is spelled as a call.
type recordCall struct {
	flags Flags
	attrs Attrs
	meta  []attachment
}

// Records visits the records that stand just before the instruction v.
func (v *Value) Records() iter.Seq[*Record] {
	return func(yield func(*Record) bool) {
		last := v.records
		for r := last; r != nil; {
			if r = r.next; !r.removed && !yield(r) || r == last {
				return
			}
		}
	}
}

// HasRecords reports whether f may hold any record.
func (f *Func) HasRecords() bool { return f.hasRecords }

// Kind says what r tells the debugger.
func (r *Record) Kind() RecordKind { return r.kind }

// Variable returns the DILocalVariable or DILabel that r is about.
func (r *Record) Variable() Meta { return r.variable }

// Expr returns the DIExpression that turns r's operands into the variable.
func (r *Record) Expr() Meta { return r.expr }

// DebugLoc returns r's location, which tells inlined copies of a variable apart.
func (r *Record) DebugLoc() Meta { return r.dbg }

// NumArgs returns the number of r's operands.
func (r *Record) NumArgs() int { return len(r.args) }

// maxHeirs bounds a chain of replacements, which may be a cycle.
const maxHeirs = 1000

// Arg returns operand i, or nil if that is empty.
func (r *Record) Arg(i int) *Value {
	v := r.args[i]
	for steps := int32(0); v != nil && v.IsInstr() && v.block == nil; steps++ {
		if v.heir == nil || steps > maxHeirs {
			return Poison(v.typ)
		}
		v = v.heir
	}
	return v
}

// SetArg replaces operand i. Poison says that the variable is optimised out.
func (r *Record) SetArg(i int, v *Value) {
	if r.args[i] != v {
		r.save()
		r.fn.changed()
		r.args[i] = v
		r.fn.described.add(r)
		r.fn.touchRecord(r)
	}
}

// Remove deletes r.
func (r *Record) Remove() {
	r.save()
	r.fn.changed()
	r.removed = true
}

// Equal reports whether r and other say the same.
func (r *Record) Equal(other *Record) bool {
	if r.kind != other.kind || r.variable != other.variable || r.expr != other.expr || r.dbg != other.dbg ||
		r.assignID != other.assignID || r.storeExpr != other.storeExpr || len(r.args) != len(other.args) {
		return false
	}
	for i := range r.args {
		if r.Arg(i) != other.Arg(i) {
			return false
		}
	}
	return true
}

// CopyRecord inserts a copy of r, and returns it. If r is of another function, set the copy's operands.
func (b *Builder) CopyRecord(r *Record) *Record {
	at, f := b.place(), b.block.fn
	f.changed()
	c := f.arena.records.one()
	*c = *r
	c.fn, c.next, c.removed = f, c, false
	c.args = f.arena.described.many(len(r.args))
	copy(c.args, r.args)
	f.hasRecords = true
	f.touchRecord(c)
	if at == nil {
		b.block.save()
		b.block.trailing = f.joinRecords(b.block.trailing, c)
	} else {
		at.save()
		if b.lead {
			at.setRecords(f.joinRecords(c, at.records))
		} else {
			at.setRecords(f.joinRecords(at.records, c))
		}
	}
	f.described.add(c)
	return c
}

// RecordValue inserts a DebugValue record which says that the variable of r, under
// r's expression, has the value v from here on. The expression must take one operand.
func (b *Builder) RecordValue(r *Record, v *Value) *Record {
	c := b.CopyRecord(r)
	c.kind, c.args, c.assignID, c.storeExpr = DebugValue, []*Value{v}, Meta{}, Meta{}
	c.fn.described.add(c)
	return c
}

// joinRecords makes one ring of two, each given by its last record.
func (f *Func) joinRecords(first, second *Record) *Record {
	if first == nil {
		return second
	}
	if second == nil {
		return first
	}
	if f.attempt != 0 {
		first.save()
		second.save()
	}
	first.next, second.next = second.next, first.next
	return second
}

// adoptRecords puts the instruction v, just inserted, behind the records that follow it.
func (v *Value) adoptRecords() {
	if v.next != nil {
		v.setRecords(v.next.records)
		v.next.records = nil
	} else {
		v.setRecords(v.block.trailing)
		v.block.trailing = nil
	}
}
