//go:build unix

package proc

import "golang.org/x/sys/unix"

// outputIsClosed reports whether standard output or error is a pipe that nobody reads any more.
func outputIsClosed() bool {
	streams := []unix.PollFd{{Fd: 1, Events: unix.POLLOUT}, {Fd: 2, Events: unix.POLLOUT}}
	_, err := unix.Poll(streams, 0)
	return err == nil && (streams[0].Revents|streams[1].Revents)&(unix.POLLERR|unix.POLLHUP) != 0
}
