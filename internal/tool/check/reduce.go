package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/sys/proc"
)

// A Symptom is what goes wrong with a module.
type Symptom struct {
	// Key stays the same while a module shrinks, and differs for another fault.
	Key string

	Description string

	// Finding is set for a change of behaviour.
	Finding *Finding
}

// Diagnose returns what goes wrong with a module, or nil. Behaviour is checked only with miscompiles.
func Diagnose(ctx context.Context, h *host.Host, request Request, miscompiles bool) (*Symptom, error) {
	report := &Report{}
	var err error
	if miscompiles {
		report, err = Run(ctx, h, request)
	} else {
		_, err = h.Run(ctx, host.Request{Name: request.Name, Text: request.Text, Steps: request.Steps})
	}
	if failure, ok := errors.AsType[*host.Failure](err); ok && failure.Pass != "" {
		description, _, _ := strings.Cut(failure.Error(), "\n")
		return &Symptom{Key: failure.Pass + ": " + gist(failure.Reason), Description: description}, nil
	}
	if err != nil || report.Finding == nil {
		return nil, err
	}
	return &Symptom{miscompileKey + report.Finding.Pass, report.Finding.Culprit(), report.Finding}, nil
}

const miscompileKey = "miscompiled by "

// IsMiscompile reports whether a Symptom's key is that of a change of behaviour.
func IsMiscompile(key string) bool { return strings.HasPrefix(key, miscompileKey) }

// gist returns a message up to the first name or quotation, without its numbers.
func gist(message string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, message[:strings.IndexAny(message+"\n", "\n%@\"`")])
}

// shrink returns the smallest module that llvm-reduce finds for which the command test
// succeeds when given the module's path. It works in dir, and tells progress of its work.
func shrink(ctx context.Context, dir string, text []byte, test []string, progress io.Writer) ([]byte, error) {
	tool, err := llvmtool.FindFor("llvm-reduce", text)
	if err != nil {
		return nil, err
	}
	input, output := filepath.Join(dir, "large.ll"), filepath.Join(dir, "small.ll")
	if err := os.WriteFile(input, text, 0o666); err != nil {
		return nil, err
	}
	args := []string{"--test=" + test[0], "-o", output}
	for _, arg := range test[1:] {
		args = append(args, "--test-arg="+arg)
	}
	var log strings.Builder
	cmd := proc.Command(ctx, tool, append(args, input)...)
	cmd.Env = append(os.Environ(), "TMPDIR="+dir)
	cmd.Stderr = io.MultiWriter(&log, progress)
	cmd.Stdout = cmd.Stderr
	if err := cmd.Run(); err != nil {
		const shown = 1000
		return nil, fmt.Errorf("%s: %w\n%s", tool, err, strings.TrimSpace(log.String()[max(log.Len()-shown, 0):]))
	}
	small, err := os.ReadFile(output)
	if errors.Is(err, os.ErrNotExist) { // nothing could be removed
		return text, nil
	}
	return small, err
}
