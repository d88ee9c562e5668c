package ir

import "iter"

// A recordIndex lists for each local value the records that may describe it. Few passes
// ask, so it is nil until one does. It only grows: what it says is checked when it is read.
type recordIndex map[*Value][]*Record

// DescribedBy visits the records that have the local value v as an operand, each
// with the instruction that it stands before, in no useful order. The first call in
// a pass walks the function; later ones cost only what they find.
func (v *Value) DescribedBy() iter.Seq2[*Record, *Value] {
	return func(yield func(*Record, *Value) bool) {
		if v.fn == nil || !v.fn.hasRecords {
			return
		}
		if v.fn.described == nil {
			v.fn.indexRecords()
		}
		seen := map[*Record]bool{}
		for _, r := range v.fn.described[v] {
			if r.removed || seen[r] || !r.describes(v) {
				continue
			}
			seen[r] = true
			if at := r.place(); at != nil && !yield(r, at) {
				return
			}
		}
	}
}

func (f *Func) indexRecords() {
	f.described = recordIndex{}
	for v := range f.Instrs() {
		v.setRecords(v.records)
		for r := range v.Records() {
			f.described.add(r)
		}
	}
}

func (index recordIndex) add(r *Record) {
	for i := 0; index != nil && i < len(r.args); i++ {
		if v := r.Arg(i); v != nil && v.fn != nil {
			index[v] = append(index[v], r)
		}
	}
}

// bequeath hands the records of an instruction that has just been removed to what replaced it.
func (index recordIndex) bequeath(v *Value) {
	for _, r := range index[v] {
		index.add(r)
	}
}

func (r *Record) describes(v *Value) bool {
	for i := range r.args {
		if r.Arg(i) == v {
			return true
		}
	}
	return false
}

// setRecords makes the ring that ends in last, which may be nil, stand before v.
func (v *Value) setRecords(last *Record) {
	if v.records = last; last != nil {
		last.at = v
	}
}

// place returns the instruction that r stands before, or nil if r is no longer in the function.
func (r *Record) place() *Value {
	for last := r; ; {
		if at := last.at; at != nil && at.records == last && at.block != nil {
			return at
		}
		if last = last.next; last == r {
			return nil
		}
	}
}
