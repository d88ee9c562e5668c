//go:build !linux

package llvmtool

func useHugePages([]byte) {}
