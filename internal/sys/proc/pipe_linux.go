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

// Polled returns an inherited pipe, which no other process uses, in a form that holds no
// thread while it waits. Each wait that does costs Go's scheduler a millisecond of polling.
func Polled(pipe *os.File) *os.File {
	fd, err := unix.FcntlInt(pipe.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil || unix.SetNonblock(fd, true) != nil {
		return pipe
	}
	return os.NewFile(uintptr(fd), pipe.Name())
}
