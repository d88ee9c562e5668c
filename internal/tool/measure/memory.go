package measure

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/tool/suite"
)

// PeakMemory builds a program, and returns the most bytes that any one process held.
func (m *Meter) PeakMemory(ctx context.Context, p *suite.Program, v Variant) (int64, error) {
	dir, err := m.newDir()
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	// A process starts with its parent's peak, so a small one must stand between.
	answer := filepath.Join(dir, "peak")
	prefix := []string{m.options.Llpass, WorkerCommand, peakMode, answer}
	b := m.newBuild(p)
	defer b.Discard()
	if b.Kind == AsExecutable {
		err = m.buildExecutable(ctx, b, v, prefix)
	} else {
		err = m.optimiseApart(ctx, p, v, prefix)
	}
	if err != nil {
		return 0, err
	}
	text, err := files.Read(answer, 100)
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(string(text), 10, 64)
}

func (m *Meter) optimiseApart(ctx context.Context, p *suite.Program, v Variant, prefix []string) error {
	l, err := m.launcher(ctx, v)
	if err != nil {
		return err
	}
	text, err := m.Module(ctx, p)
	if err != nil {
		return err
	}
	args := slices.Concat(prefix, []string{m.options.Llpass, "opt"}, l.flags)
	cmd := m.command(ctx, "", args[0], args[1:]...)
	cmd.Stdin = bytes.NewReader(text)
	_, err = runTool(cmd)
	return err
}
