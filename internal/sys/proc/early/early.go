// Package early starts the bundled plugin of "llpass opt" before the other packages of the
// host are initialised. That takes a third of a small run in each of the two processes, and so
// they do it side by side. Go initialises this package first because it imports only syscall.
package early

// The subcommands of the two processes.
const (
	Host   = "opt"
	Plugin = "serve-pipe"
)

// A Process leads a process group, and ends when its standard input closes.
type Process struct {
	PID int
	// These are the host's ends of its pipes, which do not block.
	Stdin, Stdout, Stderr uintptr
}

// Started is nil for any other subcommand, on a system other than Linux, and after any error.
var Started *Process
