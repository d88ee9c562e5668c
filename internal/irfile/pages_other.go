//go:build !linux

package irfile

func useHugePages([]byte) {}
