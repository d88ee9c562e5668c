// Package suite loads the programs that a benchmark runs: modules, source files,
// folders of those, TOML suites and the published projects. It also fetches the
// source archives that they name.
package suite

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path/filepath"
)

// A Program is something to optimise and run: a module, a source file, or a
// folder with a command that builds it.
type Program struct {
	Name string
	// Workload is what the program is measured on.
	Workload
	// Train is another workload, for profiles and tuning, or nil.
	Train *Workload

	File   string   // a module or a source
	Flags  []string // for the source's compiler
	Module []byte   // File's text, if it is embedded

	// Build is a shell command that makes Run. Its folder holds Archives, and
	// over them Embedded and a copy of Dir, where there are any.
	Build, Run string
	Archives   []*Archive
	Embedded   fs.FS
	Dir        string
}

// A Workload is one way to run a program.
type Workload struct {
	Args  []string
	Input []byte

	Output []byte // what it must print, or nil if that is not known
	Status *int   // how it must exit, likewise
	// Mask holds regular expressions. Lines of output that contain a match are not compared.
	Mask []string
}

// Training returns the workload to take a profile from.
func (p *Program) Training() *Workload {
	if p.Train != nil {
		return p.Train
	}
	return &p.Workload
}

// Fingerprint differs between programs of one name that were given other work,
// or that came from other archives. It leaves out the sources in Dir, as
// comparing two versions of those is the point.
func (p *Program) Fingerprint() string {
	digest := sha256.New()
	fmt.Fprintf(digest, "%q %x", p.Args, sha256.Sum256(p.Input))
	for _, a := range p.Archives {
		fmt.Fprintf(digest, " %s", a.SHA256)
	}
	return fmt.Sprintf("%.6x", digest.Sum(nil))
}

// A Language is what a file holds.
type Language int

// The languages.
const (
	Unknown Language = iota
	IR
	C
	CXX
	Rust
)

// LanguageOf judges a file by its extension.
func LanguageOf(path string) Language {
	switch filepath.Ext(path) {
	case ".ll", ".bc":
		return IR
	case ".c":
		return C
	case ".cc", ".cpp", ".cxx", ".C":
		return CXX
	case ".rs":
		return Rust
	}
	return Unknown
}
