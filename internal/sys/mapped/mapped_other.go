//go:build !linux

package mapped

// File returns nil, as no file can be leased.
func File(string) []byte { return nil }

// Shed does nothing, as no file is mapped.
func Shed([]byte) {}
