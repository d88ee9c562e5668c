package cc

import (
	"path/filepath"
	"slices"
	"strings"
)

// TakesValue reports whether a flag of clang has its value in the next word, where that could be taken for an input.
func TakesValue(flag string) bool {
	switch flag {
	case "-o", "-x", "-D", "-U", "-I", "-L", "-l", "-B", "-T", "-u", "-z", "-MF", "-MT", "-MQ", "-MJ", "-include", "-include-pch", "-imacros",
		"-isystem", "-iquote", "-idirafter", "-isysroot", "--sysroot", "-target", "-arch", "-mllvm", "--param":
		return true
	}
	tool, isPassedOn := strings.CutPrefix(flag, "-X") // as -Xlinker is
	return isPassedOn && tool != "" && !strings.Contains(tool, "=")
}

// inputs returns the places in args of the files to compile or link.
func (c *commandLine) inputs() []int {
	var places []int
	for i := 0; i < len(c.args); i++ {
		switch arg := c.args[i]; {
		case TakesValue(arg):
			i++
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			places = append(places, i)
		}
	}
	return places
}

// sources returns the places in args of the source files.
func (c *commandLine) sources() []int {
	return slices.DeleteFunc(c.inputs(), func(i int) bool { return !isSource(c.args[i]) })
}

// valueOf returns the word after the last use of a flag, or "".
func (c *commandLine) valueOf(flag string) string {
	for i, arg := range slices.Backward(c.args) {
		if arg == flag && i+1 < len(c.args) {
			return c.args[i+1]
		}
	}
	return ""
}

// links reports whether the command runs the linker on some input.
func (c *commandLine) links() bool {
	if c.has("-c", "/c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "--precompile", "--analyze") || c.hasPrefix("c-header", "c++-header", "-xc-header", "-xc++-header") {
		return false
	}
	isLinked := func(i int) bool { return !strings.HasSuffix(c.args[i], ".h") && !strings.HasSuffix(c.args[i], ".hpp") }
	return slices.ContainsFunc(c.inputs(), isLinked)
}

func isSource(arg string) bool {
	extensions := []string{".c", ".i", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".ii", ".cppm", ".m", ".mm", ".cu", ".hip", ".cl", ".ll", ".f", ".f90"}
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(arg)))
}
