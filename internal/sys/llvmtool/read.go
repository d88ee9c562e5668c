package llvmtool

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/llpass/llpass/internal/sys/files"
)

// maxSize is the size of the largest module, which has to fit in one message to a plugin.
const maxSize = 1_000_000_000

// InputName is how messages call the file at path.
func InputName(path string) string {
	if path == "-" {
		return "<stdin>"
	}
	return path
}

// ReadIR returns the IR text in the file at path, or on stdin when path is "-".
// It converts UTF-16, and bitcode through llvm-dis.
func ReadIR(ctx context.Context, path string, stdin io.Reader) ([]byte, error) {
	return loadIR(ctx, path, stdin, files.Read)
}

// MapIR is [ReadIR] by [files.Map], for the one module that a process works on.
func MapIR(ctx context.Context, path string, stdin io.Reader) ([]byte, error) {
	return loadIR(ctx, path, stdin, files.Map)
}

func loadIR(ctx context.Context, path string, stdin io.Reader, load func(path string, limit int64) ([]byte, error)) (data []byte, err error) {
	if path == "-" {
		data, err = files.ReadAll(InputName(path), stdin, maxSize)
	} else {
		data, err = load(path, maxSize)
	}
	switch {
	case err != nil:
		return nil, err
	case IsBitcode(data):
		if data, err = Disassemble(ctx, data); err != nil {
			return nil, fmt.Errorf("%s is bitcode, which needs llvm-dis: %w", InputName(path), err)
		}
		return data, nil
	case len(data) > 0 && data[0] < utf8.RuneSelf: // no mark, so spare a large module the copy
		return data, nil
	}
	return files.UTF8(data)
}

// SourceHint returns advice for a file that did not parse and is named like source code, or else "".
func SourceHint(path string) string {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".rs":
		return "this looks like Rust, not LLVM IR: compile it with rustc --emit=llvm-ir"
	case ".c", ".h", ".cc", ".cpp", ".cxx":
		return "this looks like C or C++, not LLVM IR: compile it with clang -S -emit-llvm"
	}
	return ""
}
