package server

import (
	"runtime/debug"

	"github.com/llpass/llpass/internal/sys/self"
)

const (
	// maxStack makes endless recursion fail within a second, not at Go's 1 GB.
	maxStack = 128 << 20
	// heapHeadroom is small, as a new page costs about as much as collecting one.
	heapHeadroom = 40 << 20
)

// TuneRuntime sets the limits of a process that runs passes.
func TuneRuntime() {
	debug.SetMaxStack(maxStack)
	self.GCHeadroom(heapHeadroom)
}
