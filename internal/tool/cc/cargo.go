package cc

import (
	"context"
	"strings"

	"github.com/llpass/llpass/internal/sys/files"
)

// wrapperSuffix ends the name of a link to llpass that wraps rustc. A script would
// not do: a shell drops variables such as CARGO_BIN_EXE_my-app.
const wrapperSuffix = ".rustc-wrapper"

// innerVariable names the user's own wrapper, which ours calls.
const innerVariable = "LLPASS_RUSTC_WRAPPER"

// Cargo returns the command that runs cargo with the pipeline in every optimised crate.
func (l *Launcher) Cargo(ctx context.Context, args []string) (*Command, error) {
	command := &Command{Args: append([]string{"cargo"}, args...)}
	wrapper, err := l.RustcWrapper(ctx)
	if err != nil || wrapper == "" {
		return command, err
	}
	for _, caveat := range l.Caveats {
		warn(l.Stderr, "%s", caveat)
	}
	command.Env = []string{"RUSTC_WRAPPER=" + wrapper}
	if inner := configuredWrapper(args); !IsRustcWrapper(inner) { // else this is a build within a build
		command.Env = append(command.Env, innerVariable+"="+inner)
	}
	return command, nil
}

// RustcWrapper returns a program that takes a command line of rustc, starting
// with rustc's own name, and runs it with the pipeline. With no steps it returns "".
func (l *Launcher) RustcWrapper(ctx context.Context) (string, error) {
	p, err := l.newPlan()
	if err != nil || len(p.steps()) == 0 {
		return "", err
	}
	if len(p.Plugins) > 0 { // cargo runs rustc in each package's folder, and a plugin's arguments may be relative paths
		p.Dir = files.Absolute(".")
	}
	cache, err := openCache()
	if err != nil {
		return "", err
	}
	if err := p.checkOnce(ctx, cache); err != nil {
		return "", err
	}
	wrapper := p.stem(cache) + wrapperSuffix
	return wrapper, link(l.Llpass, wrapper)
}

// IsRustcWrapper reports whether llpass, when started under this name, is to call [WrapRustc].
func IsRustcWrapper(name string) bool { return strings.HasSuffix(name, wrapperSuffix) }
