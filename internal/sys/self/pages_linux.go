package self

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// mapPages faults a region in without changing what it holds, and reports whether the kernel can.
func mapPages(r region) bool {
	_, _, errno := syscall.Syscall(syscall.SYS_MADVISE, r.start, r.size, unix.MADV_POPULATE_WRITE)
	return errno == 0
}
