package cc

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/proc"
)

// WrapRustc returns the command that a wrapper from [Launcher.RustcWrapper] turns
// into. Words are rustc's command line, perhaps after a wrapper for the workspace.
func WrapRustc(ctx context.Context, wrapper string, words []string, stdout, stderr io.Writer) (*Command, error) {
	stem := strings.TrimSuffix(wrapper, wrapperSuffix)
	command := &Command{Args: words}
	if inner := os.Getenv(innerVariable); inner != "" {
		command.Args = slices.Concat([]string{inner}, words)
	}
	if len(words) > 1 && strings.HasPrefix(filepath.Base(words[1]), "rustc") && filepath.Ext(words[1]) != ".rs" {
		words = words[1:]
	}
	if slices.Equal(words[1:], []string{"-vV"}) {
		// Cargo rebuilds whatever another version of rustc has built.
		command.tidy = func() error {
			_, err := fmt.Fprintf(stdout, "llpass: %s\n", filepath.Base(stem))
			return err
		}
		return command, nil
	}
	crate := parseCrate(words[1:])
	if !crate.isForUser() {
		return command, nil
	}
	if obstacle := crate.obstacle(); obstacle != "" {
		if os.Getenv("CARGO_PRIMARY_PACKAGE") != "" {
			warn(stderr, "%s is built %s", crate.name(), obstacle)
		}
		return command, nil
	}

	p, err := loadPlan(stem)
	if err != nil {
		return nil, err
	}
	p.CargoBuild = filepath.Base(stem)
	if crate.has("Cprofile-generate", "Cprofile-use", "Cinstrument-coverage", "Zprofile-sample-use") {
		p.followInstrumentation()
	}
	c, err := identifyRustc(ctx, words[0])
	if err != nil {
		return nil, err
	}
	cache := cache(filepath.Dir(stem))
	if err := c.learnMangling(ctx, cache); err != nil {
		return nil, err
	}
	if err := p.fitTo(ctx, cache, c); err != nil {
		return nil, err
	}
	hook, err := p.install(stem + "-" + digest(*p))
	if err != nil {
		return nil, err
	}
	c.addRustHook(command, crate, hook)
	return command, nil
}

// addRustHook makes one run of rustc load the hook. That takes an unstable flag,
// and all else that unlocking those would change is put back.
func (c *compiler) addRustHook(command *Command, crate crate, hook string) {
	if strings.ContainsAny(hook, ", \t\n") { // rustc splits the flag's value there
		dir := filepath.Dir(hook)
		if old := os.Getenv(libraryPathVariable()); old != "" {
			dir += string(filepath.ListSeparator) + old
		}
		command.Env = append(command.Env, libraryPathVariable()+"="+dir)
		hook = filepath.Base(hook)
	}
	command.Args = append(slices.Clip(command.Args), "-Zllvm-plugins="+strings.Join(append(crate["Zllvm-plugins"], hook), " "))
	if c.allowsUnstable(crate.name()) {
		return
	}
	command.Env = append(command.Env, "RUSTC_BOOTSTRAP=1")
	command.Args = append(command.Args, "-Zallow-features=")
	if c.manglesAsLegacy && !crate.has("Csymbol-mangling-version", "Cinstrument-coverage") {
		command.Args = append(command.Args, "-Zunstable-options", "-Csymbol-mangling-version=legacy")
	}
}

func libraryPathVariable() string {
	if runtime.GOOS == "darwin" {
		return "DYLD_FALLBACK_LIBRARY_PATH"
	}
	return "LD_LIBRARY_PATH"
}

// allowsUnstable reports whether the user's own rustc takes unstable flags for a crate.
func (c *compiler) allowsUnstable(crate string) bool {
	bootstrap := os.Getenv("RUSTC_BOOTSTRAP")
	if bootstrap == "1" || slices.Contains(strings.Split(bootstrap, ","), crate) {
		return true
	}
	release := lineAfter(c.version, "release: ")
	return bootstrap != "-1" && (strings.Contains(release, "-nightly") || strings.Contains(release, "-dev"))
}

// learnMangling finds out how rustc names symbols while unstable flags are locked.
func (c *compiler) learnMangling(ctx context.Context, cache cache) error {
	memo := cache.path("symbols-" + c.identity)
	symbols, err := os.ReadFile(memo)
	if err != nil {
		dir, remove, err := proc.ScratchIn(string(cache))
		if err != nil {
			return err
		}
		defer remove()
		command := c.rustSampleCommand(filepath.Join(dir, "sample.s"))
		command.Env = []string{"RUSTC_BOOTSTRAP=-1"}
		if _, err := runTool(ctx, command, rustSample); err != nil {
			return err
		}
		if symbols, err = os.ReadFile(filepath.Join(dir, "sample.s")); err != nil {
			return err
		}
		if err := files.WriteBytes(memo, symbols); err != nil {
			return err
		}
	}
	c.manglesAsLegacy = bytes.Contains(symbols, []byte("_ZN6sample"))
	return nil
}

// A crate holds the values of rustc's flags by name, without dashes: crate-name, Copt-level.
type crate map[string][]string

func parseCrate(args []string) crate {
	args = expandArgFiles(args)
	c := crate{}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		next := ""
		if i+1 < len(args) {
			next = args[i+1]
		}
		switch arg {
		case "-C", "--codegen":
			arg = "-C" + next
			i++
		case "-Z":
			arg += next
			i++
		case "--crate-name", "--crate-type", "--emit", "--print":
			arg += "=" + next
			i++
		case "-O":
			arg = "-Copt-level=3"
		}
		if option, ok := strings.CutPrefix(arg, "--codegen="); ok {
			arg = "-C" + option
		}
		if strings.HasPrefix(arg, "-") {
			name, value, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
			name = strings.ReplaceAll(name, "_", "-")
			c[name] = append(c[name], value)
		} else if filepath.Ext(arg) == ".rs" {
			c["source"] = []string{arg}
		}
	}
	return c
}

// expandArgFiles replaces each @FILE by its lines.
func expandArgFiles(args []string) []string {
	var all []string
	for _, arg := range args {
		if path, ok := strings.CutPrefix(arg, "@"); ok {
			if text, err := files.Read(path, maxSideFile); err == nil {
				all = append(all, strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")...)
				continue
			}
		}
		all = append(all, arg)
	}
	return all
}

func (c crate) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return c[name] != nil })
}

func (c crate) last(name string) string {
	if values := c[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

func (c crate) name() string {
	stem := strings.TrimSuffix(filepath.Base(cmp.Or(c.last("source"), "rust_out")), ".rs")
	return cmp.Or(c.last("crate-name"), strings.ReplaceAll(stem, "-", "_"))
}

// isForUser reports whether rustc is to make code that does not just serve the build.
func (c crate) isForUser() bool {
	if c.has("print", "V", "version") || slices.Contains(c["crate-type"], "proc-macro") || strings.HasPrefix(c.name(), "build_script_") {
		return false
	}
	emitted := strings.Join(c["emit"], ",")
	return emitted == "" || slices.ContainsFunc([]string{"link", "obj", "asm", "llvm-"}, func(kind string) bool { return strings.Contains(emitted, kind) })
}

// obstacle completes "the crate is built", if the pipeline cannot run on it.
func (c crate) obstacle() string {
	switch {
	case cmp.Or(c.last("Copt-level"), "0") == "0":
		return "without optimisation, so the pipeline does not run; try --release"
	case c.has("Cno-prepopulate-passes"):
		return "with -Cno-prepopulate-passes, so the pipeline does not run"
	case c.has("Zcodegen-backend") && c.last("Zcodegen-backend") != "llvm":
		return "without LLVM, so the pipeline does not run"
	}
	return ""
}
