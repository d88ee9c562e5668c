package measure

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/llpass/llpass/internal/sys/files"
)

// maxBinary is the size of the largest program or library, in bytes.
const maxBinary = 2 << 30

// A binaryFile is a program or shared library that a build made.
type binaryFile struct {
	name      string // relative to the build's folder
	isLibrary bool
	soname    string
	needs     []string // libraries, by their sonames
	// opens and starts say that it may load libraries, or run programs, that it does not name.
	opens, starts bool

	code   int64
	digest [sha256.Size]byte
}

// readBinaries returns the programs and shared libraries in dir, and hides their debug information.
func readBinaries(dir string) (all []*binaryFile, err error) {
	byProduct := regexp.MustCompile(`(^|/)(CMakeFiles|meson-private)/`) // their probes of the compiler
	err = eachEntry(dir, func(name string, info fs.FileInfo) error {
		if !info.Mode().IsRegular() || byProduct.MatchString(name) {
			return nil
		}
		path := filepath.Join(dir, name)
		file, err := elf.Open(path)
		if err != nil {
			return nil //nolint:nilerr // most files are not ELF
		}
		defer file.Close()
		if file.Type != elf.ET_EXEC && file.Type != elf.ET_DYN {
			return nil
		}
		data, err := files.Read(path, maxBinary)
		if err != nil {
			return err
		}
		all = append(all, describeBinary(name, file, withoutPath(data, dir)))
		return hideDebugInfo(path, info, file, data)
	})
	return all, err
}

// withoutPath returns data with the build's folder overwritten, as that differs for each build.
func withoutPath(data []byte, dir string) []byte {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved != dir {
		data = bytes.ReplaceAll(data, []byte(resolved), make([]byte, len(resolved)))
	}
	return bytes.ReplaceAll(data, []byte(dir), make([]byte, len(dir)))
}

func describeBinary(name string, file *elf.File, data []byte) *binaryFile {
	f := &binaryFile{name: name}
	f.needs, _ = file.ImportedLibraries()
	if sonames, _ := file.DynString(elf.DT_SONAME); len(sonames) > 0 {
		f.soname = sonames[0]
	}
	flags, _ := file.DynValue(elf.DT_FLAGS_1)
	isPIE := len(flags) > 0 && flags[0]&uint64(elf.DF_1_PIE) != 0
	f.isLibrary = file.Type == elf.ET_DYN && !isPIE && file.Section(".interp") == nil

	imported, _ := file.ImportedSymbols()
	f.starts = !f.isLibrary && len(f.needs) == 0 // a static program shows nothing
	starter := regexp.MustCompile(`^(f?exec[lv]\w*|system|popen|posix_spawnp?)$`)
	for _, symbol := range imported {
		f.opens = f.opens || symbol.Name == "dlopen"
		f.starts = f.starts || starter.MatchString(symbol.Name)
	}

	digest := sha256.New()
	if len(file.Sections) == 0 {
		digest.Write(data)
	}
	for _, section := range file.Sections {
		if section.Flags&elf.SHF_EXECINSTR != 0 {
			f.code += int64(section.Size)
		}
		// A note holds the build ID, which depends on what is not loaded.
		if section.Flags&elf.SHF_ALLOC != 0 && section.Type != elf.SHT_NOTE {
			fmt.Fprintf(digest, "%s %d\n", section.Name, section.Size)
			digest.Write(contentsOf(section, data))
		}
	}
	digest.Sum(f.digest[:0])
	return f
}

func contentsOf(section *elf.Section, data []byte) []byte {
	size := uint64(len(data))
	if section.Type == elf.SHT_NOBITS || section.Offset > size || section.FileSize > size-section.Offset {
		return nil
	}
	return data[section.Offset:][:section.FileSize]
}

// hideDebugInfo renames the sections of debug information. Valgrind gives up on
// DWARF that is newer than itself, and the symbols are enough to name functions.
func hideDebugInfo(path string, info fs.FileInfo, file *elf.File, data []byte) error {
	hidden := false
	for _, section := range file.Sections {
		if section.Type != elf.SHT_STRTAB || section.Flags&elf.SHF_ALLOC != 0 {
			continue
		}
		names := contentsOf(section, data)
		for _, at := range regexp.MustCompile(`\.(z?debug_|gnu_debug)`).FindAllIndex(names, -1) {
			names[at[0]+1] = '_'
			hidden = true
		}
	}
	if !hidden {
		return nil
	}
	// The file is made anew, as it may be a hard link to one of the user's.
	if err := os.Remove(path); err != nil {
		return err
	}
	if err := withoutForks(func() error { return os.WriteFile(path, data, info.Mode().Perm()) }); err != nil {
		return err
	}
	return os.Chtimes(path, info.ModTime(), info.ModTime())
}
