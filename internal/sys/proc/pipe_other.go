//go:build !linux

package proc

import "os"

// WidenPipes does nothing on this system.
func WidenPipes(...*os.File) {}

// Polled returns pipe.
func Polled(pipe *os.File) *os.File { return pipe }
