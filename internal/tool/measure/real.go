package measure

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/tool/cc"
	"github.com/llpass/llpass/internal/tool/suite"
)

// A launcher holds what other processes need to run one pipeline.
type launcher struct {
	flags []string // for llpass opt and llpass cc
	// compilers gives, for each suite.Language, a script that does what its compiler does.
	compilers map[suite.Language]func() (string, error)
}

// usedVariable names a file that the compilers' scripts create, to show that a build ran them.
const usedVariable = "LLPASS_COMPILED"

func (m *Meter) launcher(ctx context.Context, through pipeline.Pipeline) (*launcher, error) {
	config := &pipeline.Config{Default: "llpass-measured", Pipelines: map[string]pipeline.Pipeline{"llpass-measured": through}}
	once, _ := m.launchers.LoadOrStore(string(config.Encode()), sync.OnceValues(func() (*launcher, error) {
		dir, err := m.newDir()
		if err != nil {
			return nil, err
		}
		o, path := m.options.Host, filepath.Join(dir, "pipelines.toml")
		l := &launcher{compilers: map[suite.Language]func() (string, error){}}
		l.flags = append(o.Flags(), "-config="+path, "-reproducer-dir="+o.ReproducerDir)
		for lang, name := range map[suite.Language]string{suite.C: "cc", suite.CXX: "c++", suite.Rust: "rust"} {
			l.compilers[lang] = sync.OnceValues(func() (string, error) {
				return m.writeCompiler(context.WithoutCancel(ctx), dir, name, lang, l.flags, through)
			})
		}
		return l, os.WriteFile(path, o.Config.With(config).Encode(), 0o600)
	}))
	return once.(func() (*launcher, error))()
}

func (m *Meter) writeCompiler(ctx context.Context, dir, name string, lang suite.Language, flags []string, through pipeline.Pipeline) (string, error) {
	compiler, err := m.compiler(ctx, lang)
	if err != nil {
		return "", err
	}
	command := slices.Concat([]string{m.options.Llpass, "cc"}, flags, []string{compiler})
	if lang == suite.Rust {
		launcher := &cc.Launcher{Llpass: m.options.Llpass, Pipeline: through, Host: m.options.Host, Named: true}
		wrapper, err := launcher.RustcWrapper(ctx)
		if err != nil {
			return "", err
		}
		command = []string{compiler}
		if wrapper != "" {
			command = []string{wrapper, compiler}
		}
	}
	script := fmt.Sprintf("#!/bin/sh\n: >\"${%s:-/dev/null}\"\nexec %s \"$@\"\n", usedVariable, shellescape.QuoteCommand(command))
	return filepath.Join(dir, name), writeFiles(dir, []file{{name, 0o700, []byte(script)}})
}

// realBuild builds a program with its compiler or its build command, which runs after prefix.
func (m *Meter) realBuild(ctx context.Context, p *suite.Program, through pipeline.Pipeline, prefix []string) (*Build, error) {
	l, err := m.launcher(ctx, through)
	if err != nil {
		return nil, err
	}
	b := &Build{Program: p, run: executable}
	if b.dir, err = m.newDir(); err != nil {
		return nil, err
	}
	used := b.dir + ".compiled"
	env, dir, script := []string{usedVariable + "=" + used}, p.Dir, p.Build
	if p.Build == "" {
		script, err = m.sourceScript(ctx, l, p, filepath.Join(b.dir, executable))
	} else {
		b.run, dir = p.Run, b.dir
		env = append(env, l.environment()...)
		var files []file
		if files, err = readFiles(p.Dir); err == nil {
			err = writeFiles(b.dir, files)
		}
	}
	if err != nil {
		return nil, err
	}

	args := slices.Concat(prefix, []string{"sh", "-ec", script})
	cmd := proc.Command(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	began := time.Now()
	said, err := cmd.CombinedOutput()
	b.Time = time.Since(began)
	if err != nil {
		return nil, fmt.Errorf("the build failed (%w)%s", err, indented(said))
	}
	if os.Remove(used) != nil {
		return nil, fmt.Errorf("the build ran none of $CC, $CXX and $RUSTC, so it missed the pipeline; is %s clean?%s", p.Dir, indented(said))
	}
	return b, nil
}

// environment names the compilers for a build command. One that is missing
// becomes a command that says so, as the build may not need it.
func (l *launcher) environment() []string {
	var env []string
	for lang, variable := range map[suite.Language]string{suite.C: "CC", suite.CXX: "CXX", suite.Rust: "RUSTC"} {
		script, err := l.compilers[lang]()
		if err != nil {
			script = "llpass-found-no-tools-for-" + variable
		}
		env = append(env, variable+"="+script)
	}
	return env
}

// sourceScript returns the commands that compile a source file to output.
func (m *Meter) sourceScript(ctx context.Context, l *launcher, p *suite.Program, output string) (string, error) {
	lang := suite.LanguageOf(p.File)
	compiler, err := l.compilers[lang]()
	if err != nil {
		return "", err
	}
	if lang != suite.Rust {
		return shellescape.QuoteCommand(slices.Concat([]string{compiler, "-w", "-O2", absolute(p.File)}, p.Flags, []string{"-lm", "-o", output})), nil
	}
	flags, bare, err := rustFlags(p)
	if err != nil {
		return "", err
	}
	rustc := slices.Concat([]string{compiler, absolute(p.File), "-Ccodegen-units=1", "-Cstrip=debuginfo"}, flags)
	if !bare {
		return shellescape.QuoteCommand(append(rustc, "-o", output)), nil
	}
	clang, err := m.compiler(ctx, suite.C)
	library := output + ".a"
	return strings.Join([]string{
		shellescape.QuoteCommand(append(rustc, "-o", library)),
		shellescape.QuoteCommand([]string{clang, library, "-Wl,-S", "-lm", "-o", output}),
		shellescape.QuoteCommand([]string{"rm", library}),
	}, "\n"), err
}

// PeakMemory builds a program, and returns the most bytes that any one process held.
func (m *Meter) PeakMemory(ctx context.Context, p *suite.Program, through pipeline.Pipeline) (int64, error) {
	dir, err := m.newDir()
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	// A process starts with its parent's peak, so a small one must stand between.
	answer := filepath.Join(dir, "peak")
	prefix := []string{m.options.Llpass, WorkerCommand, peakMode, answer}
	if m.isReal(p) {
		b, err := m.realBuild(ctx, p, through, prefix)
		if err != nil {
			return 0, err
		}
		b.Discard()
	} else if err := m.optimiseApart(ctx, p, through, prefix); err != nil {
		return 0, err
	}
	text, err := os.ReadFile(answer)
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(string(text), 10, 64)
}

func (m *Meter) optimiseApart(ctx context.Context, p *suite.Program, through pipeline.Pipeline, prefix []string) error {
	l, err := m.launcher(ctx, through)
	if err != nil {
		return err
	}
	text, err := m.Module(ctx, p)
	if err != nil {
		return err
	}
	args := slices.Concat(prefix, []string{m.options.Llpass, "opt"}, l.flags)
	cmd := proc.Command(ctx, args[0], args[1:]...)
	cmd.Stdin = bytes.NewReader(text)
	_, err = runTool(cmd)
	return err
}
