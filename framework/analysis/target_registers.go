package analysis

// Registers returns about how many integers and pointers the target can keep in registers at once.
func (t Target) Registers() int {
	if t.arch == x86Arch {
		return 14
	}
	return 28
}
