package llvmtool

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/llpass/llpass/internal/sys/proc"
)

// Filter runs a tool with input on its standard input, and returns its
// standard output and error.
func Filter(ctx context.Context, input []byte, tool string, args ...string) (stdout, stderr []byte, err error) {
	var out, said bytes.Buffer
	out.Grow(len(input))
	cmd := proc.Command(ctx, tool, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &out, &said
	err = cmd.Run()
	return out.Bytes(), said.Bytes(), err
}

// FindFor returns the tool of the LLVM version that wrote a module, if its
// text names one and that is installed, so that the module keeps its dialect.
// Otherwise it returns the newest, which must not be older than the module.
func FindFor(tool string, text []byte) (string, error) {
	major := producer(text)
	if path, err := Find(tool, major); err == nil {
		return path, nil
	}
	if path, err := FindAtLeast(tool, major); err == nil {
		return path, nil
	}
	if major > 0 {
		// Some vendors number their compilers in their own way.
		if path, err := Find(tool, 0); err == nil {
			return path, nil
		}
	}
	return FindAtLeast(tool, major)
}

// producer returns the major version of the clang that text names, or 0.
func producer(text []byte) (major int) {
	const mark = "clang version "
	for {
		i := bytes.Index(text, []byte(mark))
		if i < 0 {
			return 0
		}
		// Only a metadata node counts, not a string in the program.
		line := text[bytes.LastIndexByte(text[:i], '\n')+1:]
		if text = text[i+len(mark):]; line[0] == '!' {
			_, _ = fmt.Sscanf(string(text[:min(len(text), 3)]), "%d", &major)
			return major
		}
	}
}

// IsBitcode reports whether data starts as LLVM bitcode does, bare or wrapped.
func IsBitcode(data []byte) bool {
	return bytes.HasPrefix(data, []byte("BC\xc0\xde")) || bytes.HasPrefix(data, []byte("\xde\xc0\x17\x0b"))
}

// Disassemble turns bitcode into text with llvm-dis.
func Disassemble(ctx context.Context, bitcode []byte) ([]byte, error) {
	tool, err := Find("llvm-dis", 0)
	if err != nil {
		return nil, err
	}
	text, err := convert(ctx, bitcode, tool)
	if err != nil {
		return nil, err
	}
	// The newest llvm-dis upgrades the module, so ask the one of its own version if there is one.
	if own, err := FindFor("llvm-dis", text); err == nil && own != tool {
		if older, err := convert(ctx, bitcode, own); err == nil {
			text = older
		}
	}
	return bytes.TrimPrefix(text, []byte("; ModuleID = '<stdin>'\n")), nil
}

// Assemble turns text into bitcode with llvm-as.
func Assemble(ctx context.Context, text []byte) ([]byte, error) {
	tool, err := FindFor("llvm-as", text)
	if err != nil {
		return nil, err
	}
	bitcode, err := convert(ctx, text, tool)
	if latest, _ := Find("llvm-as", 0); err != nil && latest != tool {
		return convert(ctx, text, latest) // a newer LLVM has rewritten the module since
	}
	return bitcode, err
}

func convert(ctx context.Context, input []byte, tool string) ([]byte, error) {
	out, said, err := Filter(ctx, input, tool, "-o", "-")
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %.1000s", tool, err, strings.TrimSpace(string(said)))
	}
	return out, nil
}
