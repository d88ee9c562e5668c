package cc

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/sys/proc"
)

// A listing is what clang's driver would do, as -### prints it. Asking the
// driver spares us from knowing its thousands of flags.
type listing struct {
	major    int // clang's version; 0 for another compiler
	jobs     [][]string
	banner   string // the lines that -v prints
	warnings string
	failed   bool
}

// list asks the driver for its jobs, whose temporary files will be in tmp.
func list(ctx context.Context, command []string, tmp string) listing {
	args := withFlag(command, "-###")
	var said bytes.Buffer
	cmd := proc.Command(ctx, args[0], args[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "TMPDIR="+tmp), &said
	err := cmd.Run()
	l := parseListing(said.String())
	l.failed = l.failed || err != nil
	return l
}

// withFlag adds a flag where it cannot be taken for another's value, or for one of a launcher such as ccache.
func withFlag(command []string, flag string) []string {
	at := slices.IndexFunc(command, func(arg string) bool { return strings.HasPrefix(arg, "-") })
	if at < 1 {
		at = len(command)
	}
	return slices.Insert(slices.Clone(command), at, flag)
}

func parseListing(text string) listing {
	var l listing
	bannerStarts := []string{"Target: ", "Thread model: ", "InstalledDir: ", "Configuration file: ", "Build config: ",
		"System configuration file directory: ", "User configuration file directory: ", " (in-process)"}
	for text != "" {
		if strings.HasPrefix(text, ` "`) {
			var job []string
			job, text = parseJob(text)
			l.jobs = append(l.jobs, job)
			continue
		}
		var line string
		line, text, _ = strings.Cut(text, "\n")
		_, version, isVersion := strings.Cut(line, "clang version ")
		switch {
		case isVersion && l.major == 0:
			major, _, _ := strings.Cut(version, ".")
			l.major, _ = strconv.Atoi(major)
			l.banner += line + "\n"
		case slices.ContainsFunc(bannerStarts, func(start string) bool { return strings.HasPrefix(line, start) }):
			l.banner += line + "\n"
		default:
			l.warnings += line + "\n"
			l.failed = l.failed || strings.Contains(line, "error: ") // older drivers exit with 0
		}
	}
	return l
}

// parseJob reads quoted words, which may hold line breaks, up to the end of the line.
func parseJob(text string) (job []string, rest string) {
	for strings.HasPrefix(text, ` "`) {
		var word []byte
		i := 2
		for ; i < len(text) && text[i] != '"'; i++ {
			if text[i] == '\\' && i+1 < len(text) {
				i++
			}
			word = append(word, text[i])
		}
		job, text = append(job, string(word)), text[min(i+1, len(text)):]
	}
	_, rest, _ = strings.Cut(text, "\n")
	return job, rest
}

// A compilation is a job that turns one source into code, taken apart.
type compilation struct {
	flags          []string // the program, -cc1 and every flag but those below
	action, output string
	language, file string
}

// parseCompilation returns nil for a job that does not run LLVM's optimiser.
func parseCompilation(job []string) *compilation {
	n := len(job)
	if n < 5 || job[1] != "-cc1" || job[n-3] != "-x" || slices.Contains(job, "-disable-llvm-passes") {
		return nil
	}
	c := &compilation{language: job[n-2], file: job[n-1]}
	for i := 0; i < n-3; i++ {
		switch job[i] {
		case "-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc":
			c.action = job[i]
		case "-o":
			i++
			c.output = job[i]
		default:
			c.flags = append(c.flags, job[i])
		}
	}
	if c.action == "" || c.output == "" {
		return nil
	}
	return c
}

// has reports whether a flag starts with one of prefixes.
func (c *compilation) has(prefixes ...string) bool {
	return slices.ContainsFunc(c.flags, func(flag string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(flag, prefix) })
	})
}

// level returns the optimisation level: 0, 1, 2, 3, s or z.
func (c *compilation) level() string {
	for _, flag := range slices.Backward(c.flags) {
		switch flag {
		case "-O0", "-O1", "-O2", "-O3", "-Os", "-Oz":
			return flag[2:]
		case "-O", "-Og":
			return "1"
		case "-O4", "-Ofast":
			return "3"
		}
	}
	return "0"
}

// fromSource returns the command that reads the source, with more flags.
func (c *compilation) fromSource(more ...string) []string {
	return slices.Concat(c.flags, more, []string{"-x", c.language, c.file})
}

// fromIR returns the command that reads IR on standard input, with more flags.
// It leaves alone the files that describe the source.
func (c *compilation) fromIR(more ...string) []string {
	var args []string
	for i := 0; i < len(c.flags); i++ {
		switch c.flags[i] {
		case "-dependency-file", "-MT", "-serialize-diagnostic-file", "-header-include-file":
			i++
		case "-MP", "-sys-header-deps", "-v":
		default:
			args = append(args, c.flags[i])
		}
	}
	return slices.Concat(args, more, []string{"-x", "ir", "-"})
}

// findTool returns one of LLVM's tools that has the compiler's version.
func (c *compilation) findTool(tool string, major int) (string, error) {
	// One beside the compiler needs no process to tell its version.
	if beside := filepath.Join(filepath.Dir(c.flags[0]), tool); isFile(beside) && os.Getenv("LLPASS_LLVM_BIN") == "" {
		if target, err := filepath.EvalSymlinks(beside); err == nil && target == beside {
			return beside, nil
		}
	}
	return llvmtool.Find(tool, major, filepath.Dir(c.flags[0]))
}
