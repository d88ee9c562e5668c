//go:build !linux

package proc

import "os"

// WidenPipes does nothing on this system.
func WidenPipes(...*os.File) {}
