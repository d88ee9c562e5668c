//go:build !linux

package self

func mapPages(region) bool { return false }
