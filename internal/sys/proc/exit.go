package proc

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// The statuses with which a shell reports a death by SIGINT and by SIGPIPE.
const (
	StatusInterrupted = 130
	StatusBrokenPipe  = 141
)

// The phases of exiting. Children end first, or they would write to what is being removed.
const (
	endChildren = iota
	removeFiles
	phases
)

var (
	// exiting is held for reading while a child or a file is made, and for good once llpass exits.
	exiting  sync.RWMutex
	cleanups [phases]sync.Map // of *func()
)

func atExit(phase int, do func()) (forget func()) {
	cleanups[phase].Store(&do, nil)
	return func() { cleanups[phase].Delete(&do) }
}

var cleanUp = sync.OnceFunc(func() {
	exiting.Lock()
	for phase := range phases {
		for do := range cleanups[phase].Range {
			(*do.(*func()))()
		}
	}
})

// Exit ends all children, removes all scratch files, and exits.
func Exit(status int) {
	cleanUp()
	os.Exit(status)
}

// Interruptible returns a context that ends on SIGINT, SIGTERM or SIGHUP, or
// when standard output or error turns out to be a closed pipe. The program then
// has a moment to finish, before [Exit] is called for it.
func Interruptible() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 4)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	go func() {
		status := StatusInterrupted
		for s := range signals {
			// A child that does not read its input causes a SIGPIPE too.
			if s == syscall.SIGPIPE && !outputIsClosed() {
				continue
			}
			if ctx.Err() != nil && s != syscall.SIGPIPE {
				Exit(status) // asked twice
			}
			if s == syscall.SIGPIPE {
				status = StatusBrokenPipe
			}
			cancel()
			final := status
			time.AfterFunc(2*grace, func() { Exit(final) })
		}
	}()
	return ctx
}
