//go:build !linux

package files

func useHugePages([]byte) {}
