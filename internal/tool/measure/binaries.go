package measure

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/sys/files"
)

// inspectExecutable sets the size and the digest, and makes the build fit for valgrind.
func (b *Build) inspectExecutable() error {
	dir, run := b.native.dir, filepath.Join(b.native.dir, b.native.run)
	all, err := readBinaries(dir)
	if err != nil {
		return err
	}
	info, err := os.Stat(run) // only now, as readBinaries may replace the file
	if err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("the build made no %q", b.native.run)
	}
	digest := sha256.New()
	roots := slices.DeleteFunc(slices.Clone(all), func(f *binaryFile) bool {
		other, _ := os.Stat(filepath.Join(dir, f.name))
		return !os.SameFile(info, other)
	})
	isScript := len(roots) == 0
	if isScript { // or a program in another format than ELF
		text, err := files.Read(run, maxBinary)
		if err != nil {
			return err
		}
		digest.Write(withoutPath(text, dir))
		roots = programsNamedIn(text, all)
		if len(roots) == 0 {
			b.Size = info.Size()
		}
	}

	loaded := withLibraries(roots, all)
	for _, f := range loaded {
		b.Size += f.code
		if folder := filepath.Dir(f.name); f.isLibrary && !slices.Contains(b.native.libraries, folder) {
			b.native.libraries = append(b.native.libraries, folder)
		}
	}
	if isScript || slices.ContainsFunc(loaded, func(f *binaryFile) bool { return f.starts }) {
		loaded = all
	}
	for _, f := range loaded {
		digest.Write(f.digest[:])
	}
	b.Digest = fmt.Sprintf("%.16x", digest.Sum(nil))
	return nil
}

// programsNamedIn returns the programs that a script, such as libtool's, names, or else all that were built.
func programsNamedIn(script []byte, all []*binaryFile) []*binaryFile {
	var programs, named []*binaryFile
	for _, f := range all {
		if f.isLibrary {
			continue
		}
		programs = append(programs, f)
		if regexp.MustCompile(`\b` + regexp.QuoteMeta(strings.ToValidUTF8(filepath.Base(f.name), "")) + `\b`).Match(script) {
			named = append(named, f)
		}
	}
	if len(named) > 0 {
		return named
	}
	return programs
}

// withLibraries returns the roots, and each library of all that they load, once.
func withLibraries(roots, all []*binaryFile) []*binaryFile {
	var loaded []*binaryFile
	add := func(f *binaryFile) {
		isCopy := func(other *binaryFile) bool {
			return other.digest == f.digest || f.soname != "" && other.soname == f.soname
		}
		if !slices.ContainsFunc(loaded, isCopy) {
			loaded = append(loaded, f)
		}
	}
	for _, f := range roots {
		add(f)
	}
	for i := 0; i < len(loaded); i++ {
		user := loaded[i]
		for _, f := range all {
			isNeeded := slices.ContainsFunc(user.needs, func(need string) bool {
				return need == f.soname || filepath.Base(need) == filepath.Base(f.name)
			})
			if f.isLibrary && (isNeeded || user.opens) {
				add(f)
			}
		}
	}
	return loaded
}
