//go:build !linux

package files

func mapFile(string) []byte { return nil }

// Shed does nothing, as no file is mapped.
func Shed([]byte) {}
