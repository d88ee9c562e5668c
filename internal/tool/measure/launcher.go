package measure

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/tool/cc"
	"github.com/llpass/llpass/internal/tool/suite"
)

// A launcher holds the scripts that stand in for the compilers of one variant.
type launcher struct {
	dir   string
	flags []string // for llpass opt and llpass cc
	// scripts gives the path of each language's script, which is written on first use.
	scripts memo[suite.Language, string]
	write   func(suite.Language) (string, error)
}

// compilerNames gives the variable that names each language's compiler, and its script's name.
var compilerNames = map[suite.Language]struct{ variable, script string }{
	suite.C:    {"CC", "llpass-clang"},
	suite.CXX:  {"CXX", "llpass-clang++"},
	suite.Rust: {"RUSTC", "llpass-rustc"},
}

// usedVariable names a folder in which each script leaves a file of its own name, to show that a build ran it.
const usedVariable = "LLPASS_COMPILED"

func (m *Meter) launcher(ctx context.Context, v Variant) (*launcher, error) {
	const name = "llpass-measured"
	config := &pipeline.Config{Default: name, Pipelines: map[string]pipeline.Pipeline{name: v.Pipeline}}
	key := fmt.Sprintf("%q %q %q %v %v %s", v.Compiler, v.Flags, v.Profile, v.instrumented, v.needsLlpass(), config.Encode())
	return m.launchers.get(key, func() (*launcher, error) {
		dir, err := m.newDir()
		if err != nil {
			return nil, err
		}
		o, path := m.options.Host, filepath.Join(dir, "pipelines.toml")
		l := &launcher{dir: dir, flags: append(o.Flags(), "-config="+path, "-reproducer-dir="+o.ReproducerDir)}
		l.write = func(lang suite.Language) (string, error) {
			return m.writeScript(context.WithoutCancel(ctx), l, v, lang)
		}
		return l, os.WriteFile(path, o.Config.With(config).Encode(), 0o600)
	})
}

// needsLlpass reports whether the variant differs from what the compiler alone does.
func (v Variant) needsLlpass() bool {
	return len(v.Pipeline.BuildSteps()) > 0 || !v.Pipeline.Recipe.IsEmpty() || len(v.Env) > 0
}

func (l *launcher) script(lang suite.Language) (string, error) {
	return l.scripts.get(lang, func() (string, error) { return l.write(lang) })
}

// writeScript returns the path of a script that acts as the variant's compiler. If
// that cannot be had, the script says why when it is run, as the build may not need it.
func (m *Meter) writeScript(ctx context.Context, l *launcher, v Variant, lang suite.Language) (string, error) {
	lines, err := m.scriptLines(ctx, l, v, lang)
	if err != nil {
		lines = []string{`printf 'llpass: %s\n' ` + shellescape.Quote(err.Error()) + " >&2", "exit 127"}
	}
	path := filepath.Join(l.dir, compilerNames[lang].script)
	return path, writeProgram(path, "#!/bin/sh\n"+strings.Join(lines, "\n")+"\n")
}

func (m *Meter) scriptLines(ctx context.Context, l *launcher, v Variant, lang suite.Language) ([]string, error) {
	compiler, err := v.compiler(lang)
	if err != nil {
		return nil, err
	}
	command := []string{compiler}
	if v.needsLlpass() {
		if command, err = m.throughLlpass(ctx, l, v, lang, compiler); err != nil {
			return nil, err
		}
	}
	run := "exec " + shellescape.QuoteCommand(command) + ` "$@"`
	lines := []string{fmt.Sprintf(`test -z "$%s" || : >"$%[1]s/%s"`, usedVariable, compilerNames[lang].script)}
	flags := v.cFlags(compiler)
	if lang == suite.Rust {
		flags = v.rustFlags()
		// What cargo builds for its own use is not measured, and cannot take LTO.
		lines = append(lines, `case "$*" in *proc-macro*|*build_script_*|*--print*) `+run+";; esac")
	}
	return append(lines, run+" "+shellescape.QuoteCommand(flags)), nil
}

// throughLlpass returns the command that runs a compiler with the variant's pipeline inside it.
func (m *Meter) throughLlpass(ctx context.Context, l *launcher, v Variant, lang suite.Language, compiler string) ([]string, error) {
	if lang != suite.Rust {
		return slices.Concat([]string{m.options.Llpass, "cc"}, l.flags, []string{compiler}), nil
	}
	launcher := &cc.Launcher{Llpass: m.options.Llpass, Pipeline: v.Pipeline, Host: m.options.Host, Named: true}
	wrapper, err := launcher.RustcWrapper(ctx)
	if wrapper == "" {
		return []string{compiler}, err
	}
	return []string{wrapper, compiler}, err
}

func isRustFlag(flag string) bool {
	return regexp.MustCompile(`^-[CZ][a-z]`).MatchString(flag)
}

// cFlags returns what the variant adds to each command of a C or C++ compiler.
func (v Variant) cFlags(compiler string) []string {
	flags := slices.DeleteFunc(slices.Clone(v.Flags), isRustFlag)
	if v.instrumented {
		flags = append(flags, "-fprofile-generate")
	}
	if v.Profile != "" {
		flags = append(flags, "-fprofile-use="+files.Absolute(v.Profile))
	}
	if len(flags) == 0 || !strings.Contains(filepath.Base(compiler), "clang") {
		return flags
	}
	return cc.MayBeUnused(flags)
}

// rustFlags returns what the variant adds to each command of rustc.
func (v Variant) rustFlags() []string {
	var flags []string
	for _, flag := range v.Flags {
		switch flag {
		case "-O0", "-O1", "-O2", "-O3", "-Os", "-Oz":
			flags = append(flags, "-Copt-level="+flag[2:])
		case "-flto", "-flto=full":
			flags = append(flags, "-Clto=fat", "-Cembed-bitcode=yes")
		case "-flto=thin":
			flags = append(flags, "-Clto=thin", "-Cembed-bitcode=yes")
		default:
			if isRustFlag(flag) {
				flags = append(flags, flag)
			}
		}
	}
	if v.instrumented {
		flags = append(flags, "-Cprofile-generate")
	}
	if v.Profile != "" {
		flags = append(flags, "-Cprofile-use="+files.Absolute(v.Profile))
	}
	return flags
}

// environment names the compilers for a build command.
func (l *launcher) environment() ([]string, error) {
	var env []string
	// Builds do not quote $CC, so a folder with a space in its name is reached through PATH.
	needsQuotes := shellescape.Quote(l.dir) != l.dir
	if needsQuotes && strings.ContainsRune(l.dir, filepath.ListSeparator) {
		return nil, fmt.Errorf("neither $CC nor PATH can name the folder %q: set TMPDIR to a plainer one", l.dir)
	}
	if needsQuotes {
		env = append(env, "PATH="+l.dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
	}
	for lang, names := range compilerNames {
		script, err := l.script(lang)
		if err != nil {
			return nil, err
		}
		if needsQuotes {
			script = names.script
		}
		env = append(env, names.variable+"="+script)
	}
	return env, nil
}
