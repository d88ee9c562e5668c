package cc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/llpass/llpass/internal/testing/testenv"
)

// A project is a copy of a folder of testdata, with llpass on PATH.
type project struct {
	t   *testing.T
	dir string
	env []string
}

func newProject(t *testing.T, name string) *project {
	t.Parallel()
	p := &project{t: t, dir: filepath.Join(t.TempDir(), "a földer")}
	if err := os.CopyFS(p.dir, os.DirFS(filepath.Join("testdata", name))); err != nil {
		t.Fatal(err)
	}
	p.env = append(os.Environ(), "LLPASS_CONFIG="+filepath.Join(p.dir, "pipelines.toml"), "TMPDIR="+t.TempDir(),
		"PATH="+filepath.Dir(testenv.Llpass(t))+string(filepath.ListSeparator)+os.Getenv("PATH"))
	if name == "c" {
		testenv.LLVM(t, "opt", 0)
		p.env = append(p.env, "CLANG="+testenv.LLVM(t, "clang", 0), "CLANGXX="+testenv.LLVM(t, "clang++", 0))
	}
	plugin, err := os.ReadFile(testenv.Build(t, "./internal/testing/testplugin"))
	if err != nil {
		t.Fatal(err)
	}
	p.write("plugin", string(plugin))
	p.configure(`steps = [{ pipeline = "speed" }]`)
	return p
}

func (p *project) write(name, text string) {
	if err := os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o777); err != nil {
		p.t.Fatal(err)
	}
}

// configure defines the default pipeline. The plugin's pass "halve" halves
// divisors, so what a program prints shows how often it ran.
func (p *project) configure(pipeline string) {
	p.write("pipelines.toml", fmt.Sprintf("default = 'mine'\n[plugins.test]\ncommand = './plugin'\n[pipelines.mine]\n%s\n", pipeline))
}

func (p *project) try(script string) (string, error) {
	cmd := exec.CommandContext(p.t.Context(), testenv.Tool(p.t, "sh"), "-ec", script)
	cmd.Dir, cmd.Env = p.dir, p.env
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// expect runs a script that must succeed and print each of want.
func (p *project) expect(script string, want ...string) string {
	p.t.Helper()
	out, err := p.try(script)
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	for _, text := range want {
		if !strings.Contains(out, text) {
			p.t.Errorf("%s: want %q in\n%s", script, text, out)
		}
	}
	return out
}

// checkRebuilds checks that build, which also runs the program, compiles words.c when it should and only then.
func (p *project) checkRebuilds(build string) {
	p.t.Helper()
	p.expect(build, "words.c", "hundreds: 4")
	p.configure(`steps = ["halve"]`)
	p.expect(build, "hundreds: 8")
	if out := p.expect(build, "hundreds: 8"); strings.Contains(out, "words.c") {
		p.t.Errorf("built again without a change:\n%s", out)
	}
	if err := os.Chtimes(filepath.Join(p.dir, "plugin"), time.Time{}, time.Now()); err != nil {
		p.t.Fatal(err)
	}
	p.expect(build, "words.c")
}

func TestMake(t *testing.T) {
	testenv.Tool(t, "make")
	newProject(t, "c").checkRebuilds(`make CC="llpass cc $CLANG" CXX="llpass cc $CLANGXX"`)
}

func TestCMake(t *testing.T) {
	testenv.Tool(t, "cmake")
	testenv.Tool(t, "ninja")
	p := newProject(t, "c")
	p.expect(`cmake -GNinja -B out -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_COMPILER="$CLANG" -DCMAKE_CXX_COMPILER="$CLANGXX" \
		-DCMAKE_C_COMPILER_LAUNCHER='llpass;cc' -DCMAKE_CXX_COMPILER_LAUNCHER='llpass;cc'`)
	p.checkRebuilds(`cmake --build out; ctest --test-dir out -V`)
}

func TestCMakeTakesItAsTheCompiler(t *testing.T) {
	testenv.Tool(t, "cmake")
	testenv.Tool(t, "ninja")
	p := newProject(t, "c")
	p.configure(`steps = ["halve"]`)
	p.expect(`CC="llpass cc $CLANG" CXX="llpass cc $CLANGXX" cmake -GNinja -B out -DCMAKE_BUILD_TYPE=Release; cmake --build out; out/check`,
		"C compiler identification is Clang", "C compiler ABI info - done", "hundreds: 8")
}

func newCargoProject(t *testing.T) *project {
	testenv.Tool(t, "cargo")
	p := newProject(t, "cargo")
	p.env = append(p.env, "CARGO_NET_OFFLINE=true", "CARGO_TARGET_DIR="+filepath.Join(p.dir, "target"), "CARGO_TERM_COLOR=never")
	return p
}

func TestCargo(t *testing.T) {
	p := newCargoProject(t)
	p.expect("llpass cargo run --release", "HUNDREDS: 4 2")
	p.expect("llpass cargo test --release -p words", "finds_the_first_word ... ok", "count (line 1) ... ok")

	p.configure(`before = ["halve"]` + "\n" + `after = [{ pass = "halve", functions = "hundreds" }]`)
	p.expect("llpass cargo run --release", "HUNDREDS: 16 4")
	if out := p.expect("llpass cargo build --release"); strings.Contains(out, "Compiling") {
		t.Errorf("built again without a change:\n%s", out)
	}
	p.expect("echo >> plugin; llpass cargo build --release -p words", "Compiling words")
	p.expect("cargo run --release", "HUNDREDS: 4 2")
}

func TestCargoKeepsTheUsersWrapper(t *testing.T) {
	p := newCargoProject(t)
	p.configure(`steps = [{ pass = "halve", functions = "hundreds" }]`)
	p.write("theirs", "#!/bin/sh\necho \"$@\" >> \"$0.log\"\nexec \"$@\"\n")
	p.env = append(p.env, "XDG_CACHE_HOME="+filepath.Join(t.TempDir(), "Doe, Jane"))
	p.expect(`mkdir .cargo; printf '[build]\nrustc-wrapper = "./theirs"\n' > .cargo/config.toml
		cd src; llpass cargo -pass-remarks-output=r.yaml run --release; cat ../theirs.log r.yaml`, "HUNDREDS: 8 2", "-Zllvm-plugins", "# module")
	p.expect(`sed -i '1i #![feature(never_type)]' words/src/lib.rs; ! llpass cargo -pass-remarks-output=src/r.yaml build --release -p words`, "never_type")
}

func TestCargoProfiles(t *testing.T) {
	p := newCargoProject(t)
	p.configure(`steps = [{ pass = "halve", functions = "hundreds" }]`)
	p.expect("llpass cargo run --profile=fat", "HUNDREDS: 8 2")
	p.expect("CARGO_PROFILE_RELEASE_LTO=thin llpass cargo run --release", "HUNDREDS: 8 2")
	p.expect("llpass cargo run", "HUNDREDS: 4 2", "the pipeline does not run; try --release")

	p.write("main.c", "#include <stdio.h>\nunsigned hundreds(unsigned);\nint main(void) { printf(\"C: %u\", hundreds(400)); }\n")
	p.expect(`sed -i 's/#\[inline(never)\]/#[no_mangle]/; s/pub fn hundreds/pub extern "C" fn hundreds/' words/src/lib.rs
		llpass cargo rustc --release -p words --crate-type=staticlib,cdylib
		cc main.c target/release/libwords.a -o static && ./static
		cc main.c "$PWD/target/release/libwords.so" -o shared && ./shared`, "C: 8C: 8")
}

func TestBuildsPage(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "make")
	testenv.Tool(t, "gcc")
	testenv.Tool(t, "clang-22")
	testenv.RunManual(t, "docs/builds.md", t.TempDir())
}
