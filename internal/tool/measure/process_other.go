//go:build !unix

package measure

import (
	"os"
	"os/exec"
)

func killGroupOnCancel(*exec.Cmd) {}

func peakBytes(*os.ProcessState) (int64, bool) { return 0, false }
