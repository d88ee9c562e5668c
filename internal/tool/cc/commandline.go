package cc

import (
	"path/filepath"
	"slices"
	"strings"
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

func (c *commandLine) has(flags ...string) bool {
	return slices.ContainsFunc(c.args, func(arg string) bool { return slices.Contains(flags, strings.TrimPrefix(arg, "/clang:")) })
}

func (c *commandLine) hasPrefix(prefixes ...string) bool {
	return slices.ContainsFunc(c.args, func(arg string) bool {
		arg = strings.TrimPrefix(strings.TrimPrefix(arg, "/clang:"), "-clang:")
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(arg, prefix) })
	})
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

// followedBy returns the command with flags after its own.
func (c *commandLine) followedBy(flags ...string) []string {
	end := len(c.words)
	if i := slices.Index(c.words[c.firstArg:], "--"); i >= 0 {
		end = c.firstArg + i
	}
	return slices.Insert(slices.Clone(c.words), end, flags...)
}
