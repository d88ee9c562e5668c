//go:build unix

package cc

import (
	"os"
	"syscall"
)

// polledStdin returns standard input in a form that ties up no thread while it waits.
func polledStdin() *os.File {
	_ = syscall.SetNonblock(syscall.Stdin, true) // it only saves time
	return os.NewFile(uintptr(syscall.Stdin), "the hook's socket")
}
