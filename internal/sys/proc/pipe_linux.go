package proc

import (
	"os"

	"golang.org/x/sys/unix"
)

// WidenPipes lets pipes hold a megabyte, if the system allows, so that a writer seldom waits for its reader.
func WidenPipes(pipes ...*os.File) {
	for _, pipe := range pipes {
		if raw, err := pipe.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
		}
	}
}
