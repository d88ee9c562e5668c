package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestFlagsOfPasses(t *testing.T) {
	f := newOptFolder(t)
	f.expect("opt -passes=dce -bonus-inst-threshold=banana", 1, "takes an integer")
	f.expect("opt -passes=dce -da-enable-dependence-test=banana", 1, "is not one of")
	f.expect("opt -passes=dce -bonus-inst-threshold=2", 0)
	f.expect("opt -passes=udiv-shift,shift-all -limit=2", 2, "-udiv-shift-limit or -shift-all-limit")
	if got := f.expect("opt -passes=udiv-shift,shift-all -shift-all-limit=2 -print-pipeline-passes", 0); got != "udiv-shift,shift-all<limit=2>\n" {
		t.Errorf("the steps are %s", got)
	}
}

func TestCheckLinesDoNotMatchThemselves(t *testing.T) {
	f := newOptFolder(t)
	const code = "@s = constant [9 x i8] c\"; CHECK: \"\n"
	f.write("in.ll", code)
	f.expect("opt", 0)
	for _, comment := range []string{"; CHECK-NEXT: mul\n", "  ; RUN: FileCheck --check-prefixes=A,OPT\r\n/* OPT-LABEL: mul */\n"} {
		f.write("in.ll", comment+strings.Replace(code, "\n", " ; why\n", 1))
		f.expect("opt", 0, "-strip-comments")
		if got := f.expect("opt -strip-comments", 0); got != code {
			t.Errorf("without comments, the module is %q", got)
		}
	}
}

func TestNamesAreEscaped(t *testing.T) {
	f := newOptFolder(t)
	f.write("in.ll", strings.Replace(divisionIR, "@victim", "@\"victim\x1b[2J\"", 1))
	f.write(configName, "[pipelines.\"a\\u001b\"]\nsteps = []\ndescription = \"b\\u001b\"\n")
	for _, line := range []string{
		"opt in.ll -disable-output -passes=shift,da -pass-remarks=. -print-changed=diff -print-before-all -opt-bisect-limit=-1",
		"opt in.ll -disable-output -passes=misbehave<how=error>",
		"opt in.ll -disable-output -passes=misbehave<how=error> -on-failure=skip",
		"list",
	} {
		said, _ := f.command(strings.Fields(line)...).CombinedOutput()
		if strings.Contains(string(said), "\x1b") || !strings.Contains(string(said), `\x1b`) {
			t.Errorf("llpass %s says %q", line, said)
		}
	}
}

func TestLongPrintedTextIsTheSameHoweverItRuns(t *testing.T) {
	f := newOptFolder(t)
	var module strings.Builder
	for _, stores := range []int{3, 150, 40} {
		fmt.Fprintf(&module, "define void @f%d(ptr %%p) {\n%s  ret void\n}\n", stores, strings.Repeat("  store i32 0, ptr %p\n", stores))
	}
	f.write("in.ll", module.String())
	var first string
	for _, how := range []string{"-j=1", "-j=3", "-isolate"} {
		said, err := f.command("opt", how, "-passes=da,dce,da", "-disable-output", "in.ll").CombinedOutput()
		if first == "" {
			first = string(said)
		}
		if pairs := strings.Count(string(said), "Src:"); err != nil || pairs != 3*4+150*151+40*41 || string(said) != first {
			t.Errorf("with %s: %v, and %d pairs in %d bytes, where -j=1 gave %d", how, err, pairs, len(said), len(first))
		}
	}
}

func TestAModuleOfANewerReleaseGoesOn(t *testing.T) {
	f := newOptFolder(t)
	const ident = "!llvm.ident = !{!0}\n!0 = !{!\"clang version 99.0.0\"}\n"
	const dependent = "@g = global q7 0\ndefine i32 @user() {\n  %q = udiv i32 1, 2\n  store i32 0, ptr @g\n  ret i32 %q\n}\nnovel thing\n"
	f.write("in.ll", dependent+divisionIR+ident)
	for _, passes := range []string{"shift", "dce,shift,shift-all -reprint"} {
		if got := f.expect("opt -passes="+passes, 0, "@g cannot be read"); !strings.HasPrefix(got, dependent) || !strings.Contains(got, shiftedIR) {
			t.Errorf("%s gives\n%s", passes, got)
		}
	}
	f.write("in.ll", "target datalayout = \"e-novel\"\n"+divisionIR+ident)
	if got := f.expect("opt -passes=dce,shift -reprint", 0, "the whole module depends"); got != f.read("in.ll") {
		t.Errorf("with an unknown layout, the module is\n%s", got)
	}
	f.expect("opt -strict", 1, "data layout")
}

func TestAPluginWinsOverABundledPass(t *testing.T) {
	f := newOptFolder(t)
	f.write("mine.toml", "[plugins.dce]\ncommand = './missing'\n")
	f.expect("opt -config=mine.toml -passes=dce", 1, "plugin dce", "cannot be started")
	f.write("mine.toml", fmt.Sprintf("[plugins.mine]\ncommand = '%s'\nargs = ['serve']\n", f.binary))
	if got := f.expect("list -config=mine.toml dce", 0); !strings.Contains(got, "from mine") {
		t.Errorf("dce is %s", got)
	}
}

func TestRunStopsAtAMisalignedAccess(t *testing.T) {
	f := newOptFolder(t)
	f.write("in.ll", "@g = global i64 0, align 8\ndefine i32 @main() {\n  %v = load i32, ptr getelementptr (i8, ptr @g, i64 1), align 4\n  ret i32 %v\n}\n")
	f.expect("run in.ll", 1, "align")
	f.expect("run -rigor=normal in.ll", 0)
}
