package measure

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/tool/suite"
)

// executable names the program that a module or a source file becomes.
const executable = "program"

// A Variant is one way to build programs.
type Variant struct {
	// Compiler is a C compiler, whose C++ compiler lies beside it, or a rustc. The
	// default is the newest clang, and $RUSTC or rustc.
	Compiler string
	// Flags follow a build's own, so they win. rustc gets the level, -flto, and those that start with -C or -Z.
	Flags []string
	// Profile is the path of a merged profile to optimise with, or "".
	Profile  string
	Pipeline pipeline.Pipeline
	// Env holds further variables for the build, as NAME=VALUE.
	Env []string

	instrumented bool // it writes a profile when it runs
}

// changesCompiler reports whether v says more than a module's steps can carry out.
func (v Variant) changesCompiler() bool {
	return v.Compiler != "" || len(v.Flags) > 0 || v.Profile != "" || v.instrumented
}

// A Kind is one of the two ways in which a program is built.
type Kind int

const (
	// AsModule gives the program's IR the pipeline's Steps alone. It is for
	// modules, and for sources when IR instructions are counted.
	AsModule Kind = iota
	// AsExecutable has the program's compiler build it, with the pipeline inside
	// LLVM's optimiser, as llpass cc and llpass cargo do.
	AsExecutable
)

// A Build is a program as one variant builds it.
type Build struct {
	Program *suite.Program
	Kind    Kind
	// Size is a module's IR instructions, or the bytes of machine code in an
	// executable and the shared libraries that were built with it.
	Size int64
	// Time is how long the pipeline took on a module, or the whole build of an executable.
	Time time.Duration
	// Digest is the same for builds that have the same code and data.
	Digest string
	// Compilers holds the versions of "clang" and "rustc", if they took part.
	Compilers map[string]string
	// Warnings holds what llpass said during the build.
	Warnings []string

	module []byte

	mu        sync.Mutex // for linking a module
	native    image      // of a module, only once it has been linked
	counting  image      // the module, instrumented
	functions []string   // those of counting, in the order of its counts
}

// An image is a folder that holds a program and the files that it needs.
type image struct {
	dir, run string
	// libraries holds the folders, inside dir, of its own shared libraries.
	libraries []string
}

// KindOf returns how the Meter builds a program.
func (m *Meter) KindOf(p *suite.Program) Kind {
	if m.CountsMachine() && suite.LanguageOf(p.File) != suite.IR {
		return AsExecutable
	}
	return AsModule
}

// Build builds a program.
func (m *Meter) Build(ctx context.Context, p *suite.Program, v Variant) (*Build, error) {
	b, err := m.compile(ctx, p, v)
	if err != nil {
		return nil, err
	}
	if b.Kind == AsModule {
		return b, b.inspectModule()
	}
	return b, b.inspectExecutable()
}

// CompileTime builds a program only to see how long that takes.
func (m *Meter) CompileTime(ctx context.Context, p *suite.Program, v Variant) (time.Duration, error) {
	b, err := m.compile(ctx, p, v)
	if err != nil {
		return 0, err
	}
	b.Discard()
	return b.Time, nil
}

func (m *Meter) newBuild(p *suite.Program) *Build {
	return &Build{Program: p, Kind: m.KindOf(p), Compilers: map[string]string{}}
}

func (m *Meter) compile(ctx context.Context, p *suite.Program, v Variant) (b *Build, err error) {
	b = m.newBuild(p)
	if b.Kind == AsModule {
		err = m.buildModule(ctx, b, v)
	} else {
		err = m.buildExecutable(ctx, b, v, nil)
	}
	if err != nil {
		b.Discard()
		return nil, err
	}
	return b, nil
}

// Discard frees the build's files sooner than [Meter.Close] would. It cannot be run afterwards.
func (b *Build) Discard() {
	_ = os.RemoveAll(b.native.dir)
	_ = os.RemoveAll(b.counting.dir)
}

// imageOf returns the build as a native program, and links a module the first time.
func (m *Meter) imageOf(ctx context.Context, b *Build, counting bool) (image, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	wanted := &b.native
	if counting {
		wanted = &b.counting
	}
	if wanted.dir != "" {
		return *wanted, nil
	}
	dir, err := m.newDir()
	if err != nil {
		return image{}, err
	}
	if counting {
		b.functions, err = m.linkCounting(ctx, b, dir)
	} else {
		err = m.link(ctx, b.Program, b.module, dir)
	}
	if err == nil {
		*wanted = image{dir: dir, run: executable}
	}
	return *wanted, err
}
