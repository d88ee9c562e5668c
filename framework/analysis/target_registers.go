package analysis

// Registers returns about how many integers and pointers the target can keep in registers at once.
func (t Target) Registers() int {
	switch {
	case t.arch != x86Arch:
		return 28
	case t.fn.Layout().WidestLegalInt() == 32:
		return 6
	}
	return 14
}
