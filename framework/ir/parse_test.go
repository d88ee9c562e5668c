package ir_test

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
)

var samples = []struct {
	file    string
	release int
}{{"syntax.ll", 22}, {"typed.ll", 14}}

func TestEverySyntaxIsPrintedAsItWasRead(t *testing.T) {
	for _, sample := range samples {
		text := readFile(t, sample.file)
		m := parse(t, text)
		for f := range m.Funcs() {
			wantParts(t, text, f.String())
		}
		wantSame(t, moduleText(t, m), text)
	}
}

func TestLLVMAcceptsTheSamples(t *testing.T) {
	for _, sample := range samples {
		if complaint := optComplaint(t, sample.release, readFile(t, sample.file)); complaint != "" {
			t.Errorf("%s: %s", sample.file, complaint)
		}
	}
}

func TestLayoutOfTheTextDoesNotMatter(t *testing.T) {
	text := readFile(t, "syntax.ll")
	bare := regexp.MustCompile(`(?m)(^| +); .*$`).ReplaceAllString(text, "")
	for name, variant := range map[string]string{
		"one line":        strings.ReplaceAll(bare, "\n", " "),
		"CRLF":            strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(text, "\n", "\r"),
		"tabs":            strings.ReplaceAll(text, "\n  ", "\n\t"),
		"byte order mark": "\xEF\xBB\xBF" + text,
		"block comments":  strings.ReplaceAll(bare, "\n", " /* } define \" */\n"),
		"line comments":   strings.ReplaceAll(text, "\n", " ; } define \" !99\n"),
	} {
		t.Run(name, func(t *testing.T) {
			m := parse(t, variant)
			for f := range m.Funcs() {
				wantParts(t, text, f.String())
			}
			wantSame(t, moduleText(t, m), variant)
		})
	}
}

// A '^' marks where each error is to be reported.
var invalidBodies = []struct{ body, message string }{
	{"%x = ^frob i32 1\nret void", "expected an instruction"},
	{"%x = add i32 ^%nowhere, 1\nret void", "%nowhere is not defined"},
	{"%x = add i64 ^%a, 1\nret void", "%a is a i32, not a i64"},
	{"%x = add i32 ^%y, 1\n%y = add i64 1, 1\nret void", "%y is a i64, not a i32"},
	{"^%x = add i32 %y, 1\n%y = add i32 1, 1\nret void", "not defined on every path"},
	{"^%x = add i32 %x, 1\nret void", "not defined on every path"},
	{"%x = add i32 1, 1\n^%x = add i32 1, 1\nret void", "%x is defined twice"},
	{"%5 = add i32 1, 1\n^%4 = add i32 1, 1\nret void", "out of order"},
	{"^%x = store i32 1, ptr %p\nret void", "has no result"},
	{"^%x = fadd i32 %a, %a\nret void", "fadd cannot take"},
	{"%x = add ^exact i32 %a, 1\nret void", "expected a type"},
	{"%x = icmp ^olt i32 %a, 1\nret void", "expected a predicate"},
	{"^%x = trunc i32 %a to i64\nret void", "trunc cannot turn"},
	{"^%x = select i32 %a, i32 1, i32 2\nret void", "select cannot take"},
	{"^%x = getelementptr { i8 }, ptr %p, i32 0, i32 1\nret void", "constant i32 below 1"},
	{"^%x = extractvalue { i8 } undef, 1\nret void", "has no element"},
	{"^%x = load i32, i32 %a\nret void", "needs a pointer"},
	{"%x = load i32, ptr %p, align ^3\nret void", "power of two"},
	{"^%x = load atomic i32, ptr %p release, align 4\nret void", "cannot have this ordering"},
	{"^%x = atomicrmw fadd ptr %p, i32 1 seq_cst\nret void", "cannot be atomic"},
	{"%x = fadd float 1.0, ^0.1\nret void", "is not exactly a float"},
	{"store [2 x i8] ^[i8 1], ptr %p\nret void", "has 2 elements, not 1"},
	{"store ptr ^@nothing, ptr %p\nret void", "@nothing is not defined"},
	{"store ^%missing undef, ptr %p\nret void", "the type %missing is not defined"},
	{"^call void (i32) @g(i64 1)\nret void", "do not fit"},
	{"^call void @g(i32 nonnull 1)\nret void", "nonnull does not apply"},
	{"^musttail call void @f(i32 1, ptr %p, i1 %c)\nunreachable", "must follow a musttail call"},
	{"^ret i32 1", "returns void"},
	{"%x = add i32 1, 1\n^", "expected an instruction"},
	{"ret void, !note ^!9", "!9 is not defined"},
	{"br label ^%nowhere", "%nowhere is not defined"},
	{"e:\n^br label %e", "nothing may lead to the entry"},
	{"^br i32 %a, label %b, label %b\nb:\nret void", "must be an i1"},
	{"^switch i32 %a, label %b [i32 1, label %b i32 1, label %b]\nb:\nret void", "comes twice"},
	{"br i1 %c, label %l, label %r\nl:\n%x = add i32 1, 1\nbr label %r\nr:\n^%y = add i32 %x, 1\nret void", "not defined on every path"},
	{"e:\nbr i1 %c, label %l, label %r\nl:\nbr label %r\nr:\n^%x = phi i32 [1, %e]\nret void", "1 inputs, but 2 edges"},
	{"e:\nbr label %r\nr:\n^%x = phi i32 [1, %r]\nret void", "does not lead here"},
	{"e:\nbr i1 %c, label %r, label %r\nr:\n^%x = phi i32 [1, %e], [2, %e]\nret void", "differ"},
	{"e:\nbr label %r\nr:\nfence seq_cst\n^%x = phi i32 [1, %e]\nret void", "phis must come first"},
	{"^invoke void @g(i32 1) to label %b unwind label %b\nb:\nret void", "must lead to an exception pad"},
	{"^br label %b\nb:\n%x = landingpad i8 cleanup\nret void", "must lead to an exception pad"},
	{"ret void\nb:\n^%x = landingpad i8\nret void", "needs a clause"},
	{"%x = invoke i32 @h() to label %b unwind label %u\nb:\nret void\nu:\n%e = landingpad i8 cleanup\n^%y = add i32 %x, 1\nret void", "not defined on every path"},
}

var invalidModules = []struct{ text, message string }{
	{"^int main() { return 0; }", "expected a definition"},
	{"@a = global i8 0\n^@a = global i8 1", "@a is defined twice"},
	{"@a = global [1 x i8] c^\"x", "never closed"},
	{"@a = global i8 0, ^comdat($c)", "$c is not defined"},
	{"^%t = type { %t }", "contains itself"},
	{"define void @f() {\n  ret void\n^", "expected '}'"},
	{"declare void @f(i32 ^noreturn)", "not an attribute of a parameter"},
	{"declare void @f(i32 range(i32 0, ^@f))", "cannot stand here"},
	{"attributes #0 = { ^quickly }", "expected an attribute"},
	{"target datalayout = ^\"z\"", "layout"},
	{"!0 = !{}\n^!0 = !{}", "!0 is defined twice"},
	{"!0 = !{^!1}", "!1 is not defined"},
	{"!0 = ^!DINothing()", "unknown kind of metadata"},
	{"!0 = !DILocation(^1)", "label of a field"},
	{"define void @f() {\n  ret ^bad\n}\n!0 = !{!1}", "expected a type"},
	{"!0 = !DILocation(scope: ^!1)\ndefine void @f() {\n  ret bad\n}", "!1 is not defined"},
}

func invalidInputs() []struct{ text, message string } {
	all := invalidModules
	for _, c := range invalidBodies {
		text := "declare void @g(i32)\ndeclare i32 @h()\ndefine void @f(i32 %a, ptr %p, i1 %c) personality ptr @h {\n" + c.body + "}\n"
		all = append(all[:len(all):len(all)], struct{ text, message string }{text, c.message})
	}
	return all
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	for _, c := range invalidInputs() {
		before, after, _ := strings.Cut(c.text, "^")
		_, err := ir.Parse("bad.ll", []byte(before+after))
		e, ok := errors.AsType[*ir.Error](err)
		if !ok || e.Offset != len(before) || !strings.Contains(e.Msg, c.message) {
			t.Errorf("got %v, want %q at the mark in\n%s", err, c.message, c.text)
		}
	}
}

func TestLLVMRefusesWhatWeRefuse(t *testing.T) {
	for _, c := range invalidInputs() {
		// LLVM finds a type that contains itself only where its size is needed.
		if c.message != "contains itself" && optComplaint(t, 0, strings.Replace(c.text, "^", "", 1)) == "" {
			t.Errorf("opt accepts\n%s", c.text)
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	const n = 1_000_000
	for name, text := range map[string]string{
		"arrays":      "@a = external global " + strings.Repeat("[1 x ", n),
		"structs":     "@a = external global " + strings.Repeat("{", n) + strings.Repeat("}", n),
		"pointers":    "@a = external global i8" + strings.Repeat("*", n),
		"expressions": "@a = global i64 " + strings.Repeat("add (i64 ", n),
		"metadata":    "!0 = " + strings.Repeat("!{", n) + strings.Repeat("}", n),
		"debug nodes": "!0 = " + strings.Repeat("!DILocation(scope: ", n) + strings.Repeat(")", n),
	} {
		if _, err := ir.Parse("deep.ll", []byte(text)); err == nil || !strings.Contains(err.Error(), "nest 500 deep at most") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAHugeSplatIsNotSpelledOut(t *testing.T) {
	const text = "define <2000000000 x i8> @f() {\n  ret <2000000000 x i8> splat (i8 1)\n}"
	wantSame(t, parse(t, text+"\n!llvm.ident = !{!0}\n!0 = !{!\"clang version 18.1.0\"}").Func("f").String(), text)
}

func TestUnknownWordsOfANewerRelease(t *testing.T) {
	const module = "declare void @g()\ndefine void @f() {\n  call void @g() shiny\n  ret void\n}\n!llvm.ident = !{!0}\n!0 = !{!\"clang version VERSION.0.0\"}\n"
	if _, err := ir.Parse("known.ll", []byte(strings.Replace(module, "VERSION", "22", 1))); err == nil {
		t.Error("an unknown attribute is accepted from a known release")
	}
	_, err := ir.Parse("new.ll", []byte(strings.NewReplacer("VERSION", "99", "ret void", "leave").Replace(module)))
	if e, ok := errors.AsType[*ir.Error](err); !ok || !e.Unsupported {
		t.Errorf("an unknown instruction of a newer release gives %#v", err)
	}
	f := parse(t, strings.Replace(module, "VERSION", "99", 1)).Func("f")
	if call := f.Entry().First(); !call.IsOpaqueCall() || call.String() != "call void @g() shiny" {
		t.Errorf("%q is not kept as an opaque call", call)
	}
}

// Whatever is accepted must print as text that is accepted and prints the same.
func FuzzParse(f *testing.F) {
	for _, sample := range samples {
		f.Add(readFile(f, sample.file))
	}
	for _, c := range invalidInputs() {
		f.Add(strings.Replace(c.text, "^", "", 1))
	}
	for _, text := range oddModules {
		f.Add(text)
	}
	syntax := readFile(f, "syntax.ll")
	for body := range parse(f, syntax).Funcs() {
		f.Add(body.String())
	}
	f.Fuzz(checkAnyText)
}

// Changing words gets further into the verifier than changing bytes does.
func FuzzWords(f *testing.F) {
	var words [][]string
	for _, sample := range samples {
		words = append(words, regexp.MustCompile(`[-\w.%@!#$]+|"[^"]*"|\s+|.`).FindAllString(readFile(f, sample.file), -1))
	}
	for seed := range uint64(100) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 0))
		text := slices.Clone(pick(r, words))
		for range 1 + r.IntN(2) {
			at := r.IntN(len(text))
			text[at] = pick(r, []string{"", " " + pick(r, text) + " ", text[at] + " " + pick(r, text)})
		}
		checkAnyText(t, strings.Join(text, ""))
	})
}

func checkAnyText(t *testing.T, text string) {
	m, err := ir.Parse("fuzz.ll", []byte(text))
	if err != nil {
		if e, ok := errors.AsType[*ir.Error](err); !ok || e.Line < 1 || e.Offset > len(text) {
			t.Fatalf("the error has no position: %#v", err)
		}
		return
	}
	touch(m)
	printed := moduleText(t, m)
	again := parse(t, printed)
	touch(again)
	wantSame(t, moduleText(t, again), printed)
}

// touch makes every function count as changed, so that it is printed from memory.
func touch(m *ir.Module) {
	for f := range m.Funcs() {
		f.NewBlock("", nil).Remove()
	}
}

// LLVM prints none of these, but reads them all.
var oddModules = []string{
	`@"" = global i32 0 define void @""() { call void @1() ret void } @2 = global ptr @0`,
	`target datalayout = "G1" @g = global i32 0 define ptr @f() { ret ptr @g }`,
	`define void @f() cold align 2 nounwind { ret void }`,
	`%a = type [2 x %b] %b = type { %a* } define void @f(%a, i32) { add i32 %1, s0x1 br label %"1" "1": ret void }`,
	`define void @f(i1 %c) { br i1 %c, label %a, label %a, !prof !{!"branch_weights", i64 10000000000, i32 2} a: ret void }`,
	`define i32 @f() { %5 = call i32 @llvm.umax(i32 1, i32 2) ret i32 %5 }`,
	`define i8* @f(i32* %p, ptr %q) { store ptr %p, i32** %q ret i8* %q }`,
	`define void @f() { ret void a: %x = phi i32 %y = add i32 %y, %z %z = add i32 1, 1 unreachable }`,
}

func TestOddSpellingsAreRead(t *testing.T) {
	for _, text := range oddModules {
		m := parse(t, text)
		touch(m)
		if complaint := optComplaint(t, 0, moduleText(t, m)); complaint != "" {
			t.Errorf("%s\n%s", text, complaint)
		}
	}
}
