package cc

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/llpass/llpass/internal/testing/testenv"
)

// newPair returns a project whose program prints the macro LEVEL as each of its two files saw it.
func newPair(t *testing.T) *project {
	p := newProject(t, "c")
	p.write("main.c", "#include <stdio.h>\nint other(void);\nint main(void) { printf(\"%d %d\\n\", LEVEL, other()); }\n")
	p.write("other.c", "int other(void) { return LEVEL; }\n")
	return p
}

func TestRecipeReachesEachFile(t *testing.T) {
	p := newPair(t)
	p.configure(`steps = []
flags = ['-DLEVEL=1']
link-flags = ['-Wl,-Map=map']
files = [{ match = ['oth*.c'], flags = ['-ULEVEL', '-DLEVEL=2'], functions.other = ['noinline'] }]`)
	const cc = "llpass cc -config=pipelines.toml $CLANG -Werror -O2 "
	p.expect(cc+"main.c other.c -lm -o program; ./program; rm map", "1 2")
	p.expect(cc+"-c main.c other.c; test ! -e map; $CLANG main.o other.o -o program; ./program", "1 2")
	p.expect(cc+"-S -emit-llvm -o - other.c", "noinline")
	p.expect("llpass cc $CLANG -v; test ! -e map", "clang version")
	if out, err := p.try(cc + "--coverage main.c other.c"); err == nil || !strings.Contains(out, "with --coverage they cannot be compiled apart") {
		t.Errorf("%v: %s", err, out)
	}
	if out := p.expect(`ls -A "$TMPDIR"`); out != "" {
		t.Errorf("left behind: %s", out)
	}
}

func TestObjectsForLTOSuitOtherTools(t *testing.T) {
	testenv.LLVM(t, "ld.lld", 22)
	p := newPair(t)
	p.configure("steps = ['verify']\nflags = ['-DLEVEL=3']\nlto = 'full'")
	const cc = "llpass cc -config=pipelines.toml $CLANG -Werror -O2 "
	p.expect(cc + "-c main.c other.c; ar rc libother.a other.o")
	p.expect("gcc main.o libother.a -o plain; ./plain; nm plain", "3 3", " other")
	if out := p.expect(cc+"main.o -L. -lother -o whole; ./whole; nm whole", "3 3"); strings.Contains(out, " other") {
		t.Errorf("nothing was inlined across files:\n%s", out)
	}
	old := "llpass cc -config=pipelines.toml " + testenv.LLVM(t, "clang", 16) + " -c main.c"
	if out, err := p.try(old); err == nil || !strings.Contains(out, "lto needs clang 18") {
		t.Errorf("%v: %s", err, out)
	}
}

func TestObjectsAreReusedAcrossCopies(t *testing.T) {
	p := newPair(t)
	p.write("level.h", "#define LEVEL 1\n")
	build := func(root, flags string) []Compiled {
		p.expect(`mkdir -p store ` + root + `; cp *.c level.h ` + root + `; cd ` + root + `
export LLPASS_OBJECTS="$OLDPWD/store" LLPASS_OBJECT_LOG="$PWD/log" LLPASS_BUILD_ROOT="$PWD"
llpass cc -pipeline=none $CLANG -include "$PWD/level.h" -MD -MF other.d -c "$PWD/other.c"
llpass cc -pipeline=none $CLANG -include level.h ` + flags + ` main.c other.o -o program`)
		compiled, err := ReadCompiled(filepath.Join(p.dir, root, "log"))
		if err != nil || len(compiled) != 2 || compiled[0].Source != "main.c" {
			t.Fatalf("got %v, %v", compiled, err)
		}
		return compiled
	}
	first := build("one", "-O1")
	p.write("level.h", "#define LEVEL 2\n") // shows what was compiled again
	second := build("two", "-O2")
	p.expect("two/program; cat two/other.d", "2 1", "/two/level.h")
	if first[0].Object == second[0].Object || first[1].Object != second[1].Object {
		t.Errorf("the builds made %v and %v", first, second)
	}
}
