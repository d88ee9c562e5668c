package files

import (
	"syscall"
	"unsafe"
)

// useHugePages asks for untouched memory to be mapped 2 MB at a time. Page
// faults are otherwise most of the cost of reading a large file.
func useHugePages(data []byte) {
	const huge = 2 << 20
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(data))) % huge)
	if size := (len(data) - skip) / huge * huge; size > 0 {
		_ = syscall.Madvise(data[skip:skip+size], syscall.MADV_HUGEPAGE)
	}
}
