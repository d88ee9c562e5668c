package llvmtool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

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
	name, r := InputName(path), stdin
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return nil, files.ReadError(name, err)
		}
		defer f.Close()
		r = f
	}
	data, err := readAll(r)
	if err != nil {
		return nil, files.ReadError(name, err)
	}
	if IsBitcode(data) {
		if data, err = Disassemble(ctx, data); err != nil {
			return nil, fmt.Errorf("%s is bitcode, which needs llvm-dis: %w", name, err)
		}
		return data, nil
	}
	if kind := binaryKind(data); kind != "" {
		return nil, fmt.Errorf("%s is %s, not LLVM IR", name, kind)
	}
	if data, err = files.UTF8(data); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}

var errTooLarge = fmt.Errorf("it is larger than the limit of %d bytes", maxSize)

// readAll reads a file of known size in one allocation.
func readAll(r io.Reader) ([]byte, error) {
	size := int64(64 << 10)
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
	}
	if size > maxSize {
		return nil, errTooLarge
	}
	data := make([]byte, size+1) // one more, to see the end
	useHugePages(data)
	n, err := io.ReadFull(r, data)
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return data[:n], nil
	case err != nil:
		return nil, err
	case bytes.Count(data, []byte{0}) == len(data):
		return data, nil // such as /dev/zero, which there is no point in reading on
	}
	data, err = io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(data), r), maxSize+1))
	if len(data) > maxSize {
		return nil, errTooLarge
	}
	return data, err
}

func binaryKind(data []byte) string {
	const object = "an object file or a program"
	for _, known := range [...]struct{ magic, kind string }{
		{"\x7fELF", object}, {"\xcf\xfa\xed\xfe", object}, {"\xca\xfe\xba\xbe", object}, {"MZ\x90", object}, {"MZx", object},
		{"\x64\x86", object}, {"\x64\xaa", object}, {"\x00asm", object},
		{"!<arch>\n", "an archive"}, {"PK\x03\x04", "an archive"},
		{"\x1f\x8b", "compressed"}, {"\xfd7zXZ", "compressed"}, {"\x28\xb5\x2f\xfd", "compressed"},
		{"\x00\x00\x00\x00", "binary data"},
	} {
		if bytes.HasPrefix(data, []byte(known.magic)) {
			return known.kind
		}
	}
	return ""
}

// SourceHint returns advice for a file that did not parse because it is source
// code, judging by its name and its start, or else "".
func SourceHint(path string, text []byte) string {
	start := "\n" + string(text[:min(len(text), 4096)])
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case extension == ".rs", strings.Contains(start, "\nfn main("):
		return "this looks like Rust, not LLVM IR: compile it with rustc --emit=llvm-ir"
	case extension == ".c", extension == ".h", extension == ".cc", extension == ".cpp", extension == ".cxx",
		strings.Contains(start, "\n#include"), strings.Contains(start, "\nint main("):
		return "this looks like C or C++, not LLVM IR: compile it with clang -S -emit-llvm"
	}
	return ""
}
