//go:build unix

package files

import (
	"os"
	"syscall"
)

// IsOwn reports whether the user owns both the file at path and, if that is a link, its target.
func IsOwn(path string) bool {
	for _, stat := range []func(string) (os.FileInfo, error){os.Lstat, os.Stat} {
		info, err := stat(path)
		if err != nil || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
			return false
		}
	}
	return true
}
