//go:build unix && !linux

package proc

import "syscall"

func foregroundAttributes() *syscall.SysProcAttr { return nil }
