package ir

// NewAccessGroup returns a new distinct empty tuple, as !llvm.access.group takes.
func (f *Func) NewAccessGroup() Meta {
	return Meta{node: &node{kind: tupleNode, distinct: true, pool: &f.module.pool}}
}
