package files

import "os"

// IsOwn reports whether there is a file at path. Owners are not checked on Windows.
func IsOwn(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
