//go:build unix

package measure

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// killGroupOnCancel makes the end of cmd's context end its children too.
func killGroupOnCancel(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// peakBytes returns the largest resident size of a process or one of its descendants.
func peakBytes(state *os.ProcessState) (int64, bool) {
	usage, ok := state.SysUsage().(*syscall.Rusage)
	if !ok {
		return 0, false
	}
	unit := int64(1024)
	if runtime.GOOS == "darwin" {
		unit = 1
	}
	return int64(usage.Maxrss) * unit, true //nolint:unconvert // it has 32 bits on some systems
}
