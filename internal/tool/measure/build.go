package measure

import (
	"context"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/tool/suite"
)

// executable names the program that a module or a source file becomes.
const executable = "program"

// A Build is a program after a pipeline.
//
// With a counter of machine instructions, a source file is built as by llpass cc
// or llpass cargo, around LLVM's optimiser. Otherwise it is taken to a module,
// and a module gets the pipeline's steps alone.
type Build struct {
	Program *suite.Program
	// Module is the optimised IR, or nil after a real build.
	Module []byte
	// Size is in IR instructions, or after a real build in bytes of machine code.
	Size int64
	// Time is how long the pipeline took, or the whole of a real build.
	Time time.Duration
	// Digest is the same for builds that need not be counted twice.
	Digest string
	// MaxSteps, if the caller sets it, stops the interpreter after that many instructions.
	MaxSteps int64

	dir, run string // where the native program is, once there is one
}

// isReal reports whether p is built by its compiler, rather than as a module.
func (m *Meter) isReal(p *suite.Program) bool {
	return m.countsMachine() && suite.LanguageOf(p.File) != suite.IR
}

// Build takes a program through a pipeline.
func (m *Meter) Build(ctx context.Context, p *suite.Program, through pipeline.Pipeline) (*Build, error) {
	b, err := m.compile(ctx, p, through)
	if err != nil {
		return nil, err
	}
	digest := sha256.New()
	fmt.Fprintf(digest, "%q %q %q\n", p.Name, p.Args, p.Input)
	if b.Module != nil {
		digest.Write(b.Module)
		b.Size, err = moduleSize(p.Name, b.Module)
	} else if b.Size, err = codeSize(filepath.Join(b.dir, b.run)); err == nil {
		err = eachFile(b.dir, func(f file) { fmt.Fprintf(digest, "%q %x\n", f.Name, sha256.Sum256(f.Data)) })
	}
	b.Digest = fmt.Sprintf("%x", digest.Sum(nil)[:16])
	return b, err
}

// CompileTime builds a program only to see how long that takes.
func (m *Meter) CompileTime(ctx context.Context, p *suite.Program, through pipeline.Pipeline) (time.Duration, error) {
	b, err := m.compile(ctx, p, through)
	if err != nil {
		return 0, err
	}
	b.Discard()
	return b.Time, nil
}

// Discard frees the build's files sooner than [Meter.Close] would. It cannot be run afterwards.
func (b *Build) Discard() {
	if b.dir != "" {
		_ = os.RemoveAll(b.dir)
	}
}

func (m *Meter) compile(ctx context.Context, p *suite.Program, through pipeline.Pipeline) (*Build, error) {
	if m.isReal(p) {
		return m.realBuild(ctx, p, through, nil)
	}
	text, err := m.Module(ctx, p)
	if err != nil {
		return nil, err
	}
	// Starting the plugins is not the pipeline's work.
	if err := m.host.Check(ctx, through.Steps); err != nil {
		return nil, err
	}
	name := p.File
	if suite.LanguageOf(name) != suite.IR {
		name = "the IR of " + name
	}
	began := time.Now()
	result, err := m.host.Run(ctx, host.Request{Name: name, Text: text, Steps: through.Steps})
	if err != nil {
		return nil, err
	}
	return &Build{Program: p, Time: time.Since(began), Module: result.Bytes()}, nil
}

func moduleSize(name string, text []byte) (size int64, err error) {
	module, err := ir.Parse(name, text)
	if err != nil {
		return 0, err
	}
	for f := range module.Funcs() {
		for v := range f.Instrs() {
			if interp.IsCounted(v) {
				size++
			}
		}
	}
	return size, nil
}

// codeSize returns the bytes of machine code in an ELF file, or the size of any other.
func codeSize(path string) (size int64, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, fmt.Errorf("the build made no %s", filepath.Base(path))
	}
	program, err := elf.Open(path)
	if err != nil {
		return info.Size(), nil
	}
	defer program.Close()
	for _, section := range program.Sections {
		if section.Flags&elf.SHF_EXECINSTR != 0 {
			size += int64(section.Size)
		}
	}
	return size, nil
}
