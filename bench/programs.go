package bench

import (
	"embed"
	"io/fs"
)

//go:embed programs/*.ll programs/*.out
var embedded embed.FS

// Programs returns the embedded workloads: for each, NAME.ll as its front end
// emits it, and NAME.out, which it prints. Releases may add and change programs.
func Programs() fs.FS {
	programs, _ := fs.Sub(embedded, "programs") // fails only on an invalid name
	return programs
}
