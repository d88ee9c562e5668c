package cc

import (
	"bytes"
	"encoding/hex"
	"slices"
)

// The functions here lean on how LLVM prints: one entity or directive to a line,
// and no raw line break or quote inside a string.

// keepLocalUseLists removes the uselistorder directives that are not about a
// function's own values. Those of constants count the uses in the module that is
// being replaced too, and LLVM cannot read back those of inline assembly or
// block addresses. It overwrites text.
func keepLocalUseLists(text []byte) []byte {
	kept, rest := text[:0], text
	for {
		at := bytes.Index(rest, []byte("uselistorder"))
		if at < 0 {
			return append(kept, rest...)
		}
		start := bytes.LastIndexByte(rest[:at], '\n') + 1
		end := len(rest)
		if length := bytes.IndexByte(rest[at:], '\n'); length >= 0 {
			end = at + length + 1
		}
		if isSharedUseList(rest[start:end]) {
			kept = append(kept, rest[:start]...)
		} else {
			kept = append(kept, rest[:end]...)
		}
		rest = rest[end:]
	}
}

func isSharedUseList(line []byte) bool {
	if bytes.HasPrefix(line, []byte("uselistorder ")) || bytes.HasPrefix(line, []byte("uselistorder_bb ")) {
		return true
	}
	order := bytes.LastIndex(line, []byte(", {"))
	if !bytes.HasPrefix(line, []byte("  uselistorder ")) || order < 0 {
		return false
	}
	value := line[:order]
	if name, quoted := bytes.CutSuffix(value, []byte(`"`)); quoted {
		return !bytes.HasSuffix(name[:bytes.LastIndexByte(name, '"')+1], []byte(`%"`))
	}
	word := value[bytes.LastIndexByte(value, ' ')+1:]
	return !bytes.HasPrefix(word, []byte("%")) || bytes.HasSuffix(word, []byte(")"))
}

// sourceOf returns the name of a module's source file, or of its codegen unit.
func sourceOf(module []byte) string { return stringAfter(module, "source_filename") }

// stringAfter returns the value of a line such as: source_filename = "a.c".
func stringAfter(module []byte, key string) string {
	_, rest, _ := bytes.Cut(module, []byte("\n"+key+` = "`))
	escaped, _, _ := bytes.Cut(rest, []byte(`"`))
	var value []byte
	for {
		plain, rest, found := bytes.Cut(escaped, []byte(`\`))
		value = append(value, plain...)
		if !found || len(rest) == 0 {
			return string(value)
		}
		if decoded, err := hex.AppendDecode(value, rest[:min(2, len(rest))]); err == nil {
			value, escaped = decoded, rest[2:]
		} else {
			value, escaped = append(value, rest[0]), rest[1:]
		}
	}
}

// withoutOwnFlags makes the command lines that a module records the user's own.
func withoutOwnFlags(module []byte) []byte {
	metadata := max(0, bytes.Index(module, []byte("\n!")))
	own := ownFlags(" ", `(?:\\\\ |[^ "])*`) // a blank within a word follows a backslash
	return slices.Concat(module[:metadata], own.ReplaceAll(module[metadata:], nil))
}
