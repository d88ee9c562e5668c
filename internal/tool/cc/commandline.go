package cc

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/llpass/llpass/internal/sys/files"
)

// A commandLine is what llpass needs to know of a C compiler's. Nothing here
// decides whether clang gets the hook, so a flag that is misread cannot lose the pipeline.
type commandLine struct {
	words    []string
	firstArg int      // the index of the first word after the compiler's name
	args     []string // from there on, with response files written out
}

// Programs that stand ahead of a compiler's name. The hook is made without the caches among them.
var (
	caches   = []string{"ccache", "sccache", "buildcache", "distcc", "icecc"}
	starters = []string{"env", "nice", "ionice", "time", "timeout", "xcrun", "llpass"}
)

func parseCommandLine(words []string) *commandLine {
	line := &commandLine{words: words, firstArg: findCompiler(words) + 1}
	line.args = expandResponseFiles(words[line.firstArg:], 0)
	return line
}

// findCompiler returns the index of the compiler's name.
func findCompiler(words []string) int {
	takesFlags := false
	for i, word := range words {
		name := filepath.Base(word)
		if strings.HasPrefix(word, "-") && !takesFlags {
			break
		}
		if looksLikeCompiler(name) && (i == 0 || words[i-1] != "llpass") {
			if _, err := lookPath(word); err == nil || i == 0 {
				return i
			}
		}
		takesFlags = takesFlags || slices.Contains(starters, name)
	}
	return max(0, slices.IndexFunc(words, func(word string) bool { return !isCache(word) }))
}

func looksLikeCompiler(name string) bool {
	return !isSource(name) && (name == "cc" || slices.ContainsFunc([]string{"clang", "gcc", "g++", "c++"}, func(part string) bool {
		return strings.Contains(name, part)
	}))
}

func isCache(word string) bool { return slices.Contains(caches, filepath.Base(word)) }

// compiler returns the words that start the compiler, without caches.
func (c *commandLine) compiler() []string {
	name := c.words[c.firstArg-1]
	return append(slices.DeleteFunc(slices.Clone(c.words[:c.firstArg-1]), isCache), name)
}

// expandResponseFiles puts the words of each @FILE and --config=FILE in its place.
func expandResponseFiles(args []string, depth int) []string {
	const maxDepth = 4 // a file may name itself
	var all []string
	for i, arg := range args {
		path, named := strings.CutPrefix(arg, "@")
		if !named {
			path, named = strings.CutPrefix(arg, "--config=")
		}
		named = named || i > 0 && args[i-1] == "--config"
		if !named || depth == maxDepth || !files.IsRegular(path) {
			all = append(all, arg)
			continue
		}
		text, _ := files.Read(path, maxSideFile) // the compiler reports a failure
		all = append(all, expandResponseFiles(splitWords(string(text)), depth+1)...)
	}
	return all
}

// maxSideFile is the size of the largest response file, or other file of a build's, that is read.
const maxSideFile = 256 << 20

// splitWords reads a response file as clang does outside Windows.
func splitWords(text string) []string {
	var words []string
	var word []byte
	var quote byte
	text = strings.TrimPrefix(text, "\ufeff") + "\n"
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && text[i+1] != '\n':
			i++
			word = append(word, text[i])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 || c > unicode.MaxASCII || !unicode.IsSpace(rune(c)):
			word = append(word, c)
		case len(word) > 0:
			words, word = append(words, string(word)), nil
		}
	}
	return words
}

func (c *commandLine) has(flags ...string) bool {
	return slices.ContainsFunc(c.args, func(arg string) bool { return slices.Contains(flags, strings.TrimPrefix(arg, "/clang:")) })
}

func (c *commandLine) hasPrefix(prefixes ...string) bool {
	return slices.ContainsFunc(c.args, func(arg string) bool {
		arg = strings.TrimPrefix(strings.TrimPrefix(arg, "/clang:"), "-clang:")
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(arg, prefix) })
	})
}

func isSource(arg string) bool {
	extensions := []string{".c", ".i", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".ii", ".cppm", ".m", ".mm", ".cu", ".hip", ".cl", ".ll", ".f", ".f90"}
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(arg)))
}

// compiles reports whether the command turns source into code.
func (c *commandLine) compiles() bool {
	if c.has("-E", "-M", "-MM", "-fsyntax-only", "-###", "-cc1as") {
		return false
	}
	return slices.ContainsFunc(c.args, isSource) || c.hasPrefix("-x") && !c.hasPrefix("assembler", "-xassembler")
}

// optimises reports whether the command compiles at some level above -O0.
func (c *commandLine) optimises() bool {
	for _, arg := range slices.Backward(c.args) {
		if strings.HasPrefix(arg, "-O") || strings.HasPrefix(arg, "/O") && len(arg) == len("/O2") {
			return arg[1:] != "O0" && arg[1:] != "Od" && c.compiles()
		}
	}
	return false
}

// instruments reports whether the command gathers or uses coverage or a profile.
func (c *commandLine) instruments() bool {
	return c.hasPrefix("--coverage", "-coverage", "-ftest-coverage", "-fcoverage-mapping", "-fprofile-", "-fcs-profile-generate",
		"-fauto-profile", "-fmemory-profile", "-fpseudo-probe-for-profiling", "-fdebug-info-for-profiling")
}

func (c *commandLine) recordsFlags() bool {
	return c.has("-frecord-command-line", "-frecord-gcc-switches", "-grecord-command-line", "-grecord-gcc-switches")
}

// writesDependencies reports whether the command asks for a dependency file. It
// is false beside flags that list the headers, as that list would get our files too.
func (c *commandLine) writesDependencies() bool {
	if c.has("-H") || c.hasPrefix("/showIncludes", "-showIncludes") {
		return false
	}
	return c.hasPrefix("-MD", "-MMD", "-Wp,-MD", "-Wp,-MMD", "--write-dependencies", "--write-user-dependencies", "-dependency-file")
}

// databaseEntry returns the file of -MJ, or "".
func (c *commandLine) databaseEntry() string {
	for i, arg := range slices.Backward(c.args) {
		if arg == "-MJ" && i+1 < len(c.args) {
			return c.args[i+1]
		}
		if path, ok := strings.CutPrefix(arg, "-MJ"); ok {
			return path
		}
	}
	return ""
}
