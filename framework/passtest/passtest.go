// Package passtest tests a pass on IR files, and on IR that a test generates.
//
// [Run] takes a folder of .ll files, whose comments say what to expect:
//
//	; options: limit=4 no-exact
//
//	; run: @eighth(i32 -1) == 536870911
//	define i32 @eighth(i32 %x) {
//	  %q = udiv i32 %x, 8 ; want "division by 8 became a shift"
//	  ret i32 %q
//	}
//
// An options line sets the pass's options for the file, spelled as in -passes.
//
// A want comment holds one or more Go strings. Each must be part of the message
// of a remark about the instruction on that line. Remarks about a new instruction
// or a whole function match a want anywhere in the function, its first line
// included. A file that has any want must have one for every remark.
//
// A run line calls a function in an interpreter, before and after the pass, with
// constants such as "i32 -1", "i1 poison", "ptr @table" or "<2 x i8> <i8 1, i8 2>".
// What follows "==" is optional. It is the result before the pass: a constant
// without its type, "poison", "aborted", or "undefined" for undefined behaviour.
//
// The line "; run: auto" makes up hundreds of calls of each function that may have changed, as
// llpass check does. "; run: auto @f @g" makes them of the functions named.
//
// A function pass sees what it would in a plugin: no other body, and debug nodes only if it asks.
//
// # What a pass adds
//
// An after line says what a call does once the pass has run, and compares nothing with before:
//
//	; after: @mean(i32 12, i32 3) == 2
//	; after: @mean(i32 12, i32 3) calls "@on_divide(3)"
//	; after: @mean(i32 12, i32 3) leaves @divisions == 1
//	; after: main prints "1 division\n"
//
// The strings after calls are all the calls of functions that are only declared, in order. Those
// after prints are, together, all that goes to standard output and standard error. In place of a
// call, main stands for the whole program, with its constructors and destructors.
//
// # What a pass must keep
//
// Each call starts from fresh globals. If it was defined before the pass, then
// afterwards it must be defined too, and have the same result, output, contents of
// globals, volatile accesses, and calls of functions that are only declared.
// Poison and undef may become anything. A declared function that is not part of
// the C library, such as "declare i32 @next(i32)", returns arbitrary values that
// are the same before and after; "with seed 7" after a call picks others.
//
// # Proofs
//
// Each function that changed is also put to the prover of llpass prove, which uses z3 or cvc5 for a
// few seconds if they are installed. What it cannot decide gets some made-up calls. A counterexample
// fails the test, and is shown as a run line. "; prove: all" also fails on a function that is not
// proved, unless only a solver is lacking. "; prove: off" is for a file whose behaviour the pass means
// to change. That is taken for granted if the file has an after line, or a function comes to use a new
// variable or declaration. LLPASS_PROVE=10s gives the solvers that long for each function.
//
// Importing the package adds the flag -update, which rewrites the golden files.
package passtest

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/internal/sys/text"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// Run runs p on each NAME.ll in dir, as a subtest. It verifies the result, checks the
// file's want and run comments, and compares the result with NAME.ll.golden, which ends
// with whatever the pass printed. A file that the pass leaves alone has no golden file.
//
// The passes in first prepare each file, and their remarks are ignored.
func Run(t *testing.T, p *pass.Pass, dir string, first ...*pass.Pass) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	passes := append(first[:len(first):len(first)], p)
	found := false
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".ll"); ok {
			found = true
			t.Run(name, func(t *testing.T) {
				if err := runFile(filepath.Join(dir, entry.Name()), passes, *update); err != nil {
					t.Error(err)
				}
			})
		}
	}
	if !found {
		t.Fatalf("%s has no .ll files", dir)
	}
}

// runFile returns all that is wrong with one file.
func runFile(file string, passes []*pass.Pass, update bool) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	expected, err := readDirectives(file, string(text))
	if err != nil {
		return err
	}
	done, err := transform(file, text, passes, expected.options)
	if err != nil {
		return err
	}
	return errors.Join(
		expected.matchRemarks(done.remarks),
		expected.checkBehaviour(done),
		expected.checkAfters(done),
		compareGolden(file+".golden", text, done.golden(), update),
	)
}

func compareGolden(file string, input, got []byte, update bool) error {
	if update {
		if !bytes.Equal(got, input) {
			return os.WriteFile(file, got, 0o644)
		}
		if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	want, err := os.ReadFile(file)
	problem := "the result differs"
	if errors.Is(err, fs.ErrNotExist) {
		want, problem = input, "no such file, but the pass changed its input"
	} else if err != nil {
		return err
	}
	if bytes.Equal(got, want) {
		return nil
	}
	return fmt.Errorf("%s: %s (go test -update accepts the result):\n%s", file, problem, difference(want, got))
}

// difference shows the lines that differ, and a few around them.
func difference(want, got []byte) string {
	const around = 3
	var out strings.Builder
	lines := text.Diff(want, got)
	shown := 0
	for i, line := range lines {
		if line.Op == ' ' {
			continue
		}
		if i-around > shown {
			out.WriteString("...\n")
		}
		for shown = max(shown, i-around); shown < min(i+around+1, len(lines)); shown++ {
			fmt.Fprintf(&out, "%c%s\n", lines[shown].Op, lines[shown].Text)
		}
	}
	return out.String()
}
