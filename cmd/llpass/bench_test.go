package main

import (
	"strings"
	"testing"
)

func TestBenchAndReportMistakes(t *testing.T) {
	f := newOptFolder(t)
	f.write("broken.ll", "define i32 @main() {\n  ret i64 0\n}\n")
	f.write("notes.txt", "no results here\n")
	f.write("no-hosts", "# none yet\n")
	f.expect("bench -pipelines=none,sped", 1, `did you mean "speed"`)
	f.expect("bench -pipelines=none,none", 1, "given twice")
	f.expect("bench -passes=mem2rag", 1, `did you mean "mem2reg"`)
	f.expect("bench -counter=valgrin", 1, `did you mean "valgrind"`)
	f.expect("bench -format=xml", 2, "want one of text")
	f.expect("bench -fail-above=1", 2, "such as 1%")
	f.expect("bench -fail-on=size", 2, "needs -fail-above")
	f.expect("bench absent.c", 1, "absent.c")
	f.expect("bench notes.txt", 1, "notes.txt is no program")
	f.expect("bench broken.ll", 1, "broken.ll:2:", "^")
	f.expect("bench in.ll", 1, "in under none", "main")
	f.expect("bench -hosts=no-hosts", 1, "no-hosts names no host")
	f.expect("bench -build=no-such-clang", 2, "is missing")
	f.expect("bench -build=-O3 -counter=interp in.ll", 1, "a module gets only")
	f.expect("bench -programs=sorts", 1, `did you mean "sort"`)
	f.expect("bench -commit=x", 2, "needs -history")
	f.expect("report -format=markdown -tuning=x", 2, "shows only results")
	f.expect("bench -compare", 2, "needs the files")
	f.expect("bench -compare notes.txt notes.txt", 1, "no results in this file")
	f.expect("report", 2, "nothing to show")
	f.expect("report -function=f", 2, "go together")
	f.expect("report -module=in.ll -function=victin", 1, `did you mean "victim"`)
	f.expect("report -tuning=notes.txt", 1, "notes.txt")
	f.expect("cc", 2, "needs a compiler")
	f.expect("cargo", 2, "needs a command")
}

func TestBenchGatesAndReports(t *testing.T) {
	f := newOptFolder(t)
	f.write("p.ll", "define i32 @main() {\n  %unused = add i32 1, 2\n  ret i32 0\n}\n")
	if out := f.expect("bench -samples=0 -passes=dce -fail-above=0 -o out p.ll", 0); !strings.Contains(out, "dce vs none: executed instructions -50.00%") {
		t.Errorf("got\n%s", out)
	}
	f.expect("bench -compare -fail-above=99% -fail-on=size out/dce.txt out/none.txt", 1, "p: code size, in IR instructions: +100.00% in none")
	f.expect("report out -module=tokens -function=scan", 0)
	if page := f.read("report.html"); !strings.Contains(page, "-50.00%") || !strings.Contains(page, "dfa-jump-threading") {
		t.Errorf("got\n%.2000s", page)
	}
}
