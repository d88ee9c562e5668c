package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/llpass/llpass/internal/testing/testenv"
)

const (
	divisionIR = "define i32 @victim(i32 %x) {\n  %q = udiv i32 %x, 8\n  ret i32 %q\n}\n"
	shiftedIR  = "lshr i32 %x, 3"
)

// An optFolder is a place to run llpass, with the test plugin loaded and in.ll at hand.
type optFolder struct {
	t           *testing.T
	dir, binary string
	plugin      string
}

func newOptFolder(t *testing.T) *optFolder {
	f := &optFolder{t: t, dir: filepath.Join(t.TempDir(), "a földer 文"), binary: testenv.Llpass(t), plugin: testenv.Build(t, "./internal/testing/testplugin")}
	if err := os.Mkdir(f.dir, 0o777); err != nil {
		t.Fatal(err)
	}
	f.write("in.ll", divisionIR)
	return f
}

func (f *optFolder) write(name, text string) {
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o666); err != nil {
		f.t.Fatal(err)
	}
}

func (f *optFolder) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(f.dir, name))
	return string(text)
}

func (f *optFolder) command(args ...string) *exec.Cmd {
	if args[0] == "opt" && f.plugin != "" {
		args = slices.Insert(args, 1, "-load-pass-plugin", f.plugin, "-reproducer-dir=")
	}
	cmd := exec.CommandContext(f.t.Context(), f.binary, args...)
	cmd.Dir, cmd.Env = f.dir, append(os.Environ(), "LLPASS_CONFIG=")
	return cmd
}

// expect runs a command line with in.ll on standard input, checks its status and
// that its standard error has each of said, and returns its standard output.
func (f *optFolder) expect(line string, status int, said ...string) string {
	f.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := f.command(strings.Fields(line)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(f.read("in.ll")), &stdout, &stderr
	_ = cmd.Run() // the status says enough
	missing := slices.ContainsFunc(said, func(text string) bool { return !strings.Contains(stderr.String(), text) })
	if cmd.ProcessState.ExitCode() != status || missing || len(said) == 0 && stderr.Len() > 0 {
		f.t.Errorf("llpass %s: status %d and\n%s\nwant status %d and %q", line, cmd.ProcessState.ExitCode(), &stderr, status, said)
	}
	return stdout.String()
}

func TestOptFilesAndPipes(t *testing.T) {
	f := newOptFolder(t)
	want := f.expect("opt -passes=shift", 0)
	if !strings.Contains(want, shiftedIR) {
		t.Fatalf("got %s", want)
	}
	for _, line := range []string{"opt --passes shift -S - -o -", "opt in.ll -passes=shift -j 1 -isolate", "opt -passes=shift -verify-each -- in.ll"} {
		if got := f.expect(line, 0); got != want {
			t.Errorf("%s: got %s", line, got)
		}
	}
	for _, line := range []string{"opt -passes=", "opt -pipeline=none -reprint", "opt -passes=shift<limit=9> -udiv-limit=2", "opt -passes=shift -shift-limit=2", "opt -passes=repeat<2>(shift) -limit=2", "opt -passes=halve,verify -opt-bisect-limit=0 -disable-output=false -limit=1"} {
		var said []string
		if strings.Contains(line, "bisect") {
			said = []string{"BISECT: NOT running pass (1) halve on victim\n"}
		}
		if got := f.expect(line, 0, said...); got != divisionIR {
			t.Errorf("%s: got %s", line, got)
		}
	}
	if f.expect("opt -passes=shift in.ll -o in.ll", 0); f.read("in.ll") != want {
		t.Errorf("in place: got %s", f.read("in.ll"))
	}
}

func TestOptUsage(t *testing.T) {
	f := newOptFolder(t)
	f.expect("otp", 2, `unknown command "otp" (did you mean "opt"?)`)
	f.expect("opt -passes=shift -isolat", 2, "unknown flag -isolat (did you mean -isolate?)")
	f.expect("opt -passes=shift -udiv-limt=2", 2, "did you mean -udiv-limit?")
	f.expect("opt -passes=shift -limit 2 in.ll", 2, "join its value to it with =")
	f.expect("opt -passes=shift -pipeline=none", 2, "not both")
	f.expect("opt -passes=shift -o", 2, "-o needs a value")
	f.expect("opt -passes=shift -on-failure=ignore", 2, "want stop or skip")
	f.expect("opt -passes=shift -pass-remarks=(", 2, "missing closing )")
	f.expect("opt -passes=shift in.ll in.ll", 2, "one input file")
	f.expect("opt -pipeline=sped", 1, `unknown pipeline "sped" (did you mean "speed"?)`)
	f.expect("opt -passes=shift -print-after=shfit", 1, `did you mean "shift"?`)
	f.expect("opt -passes= -load-pass-plugin=./absent", 1, "plugin absent: cannot be started")
	if got := f.expect("-version", 0); !strings.HasPrefix(got, "llpass ") {
		t.Errorf("got %s", got)
	}
	if got := f.expect("help opt", 0); !strings.Contains(got, "-print-changed") {
		t.Errorf("got %s", got)
	}
}

func TestOptBadInputKeepsTheOutput(t *testing.T) {
	f := newOptFolder(t)
	f.write("out.ll", "old")
	f.write("bad.ll", strings.Replace(divisionIR, "%x, 8", "%y, 8", 1))
	f.write("hello.c", "#include <stdio.h>\nint main(void) { return 0; }\n")
	f.write("hello.o", "\x7fELF\x02\x01\x01\x00")
	f.write("odd.ll", "\xff\xfed\x00e")
	f.write("loop.toml", "[pipelines.a]\nsteps = [{ pipeline = 'a' }]")
	for args, said := range map[string]string{
		"bad.ll":                       "bad.ll:2:17: ",
		"./bad.ll":                     "\n  %q = udiv i32 %y, 8\n                ^\n",
		"hello.c":                      "this looks like C or C++",
		"hello.o":                      "hello.o:1:1: ",
		"odd.ll":                       "odd.ll:1:",
		"absent.ll":                    "cannot read absent.ll: ",
		".":                            "cannot read .: ",
		"-config=absent.toml":          "cannot read absent.toml: ",
		"-config=loop.toml":            `loop.toml: pipelines.a: pipeline "a" includes itself: a -> a`,
		"-passes=misbehave<how=exit0>": "plugin testplugin, pass misbehave, function @victim: exited with status 0",
	} {
		if f.expect("opt -passes=shift -o out.ll "+args, 1, said); f.read("out.ll") != "old" {
			t.Fatalf("%s replaced the output", args)
		}
	}
	f.expect("opt -passes=shift -o absent/out.ll", 1, "cannot write absent/out.ll: ")
	if got := f.expect("opt -passes=misbehave<how=exit3>,shift -on-failure=skip", 0, "skipped after a failure: ", "last words"); !strings.Contains(got, shiftedIR) {
		t.Errorf("got %s", got)
	}
}

func TestOptInputAsPeopleSaveIt(t *testing.T) {
	f := newOptFolder(t)
	want := strings.Fields(f.expect("opt -passes=shift", 0))
	windows := "\ufeff" + strings.ReplaceAll(divisionIR, "\n", "\r\n")
	var wide []byte
	for _, unit := range utf16.Encode([]rune(windows)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, text := range []string{windows, string(wide), strings.TrimSpace(strings.ReplaceAll(divisionIR, " ", "\t"))} {
		f.write("in.ll", text)
		if got := strings.Fields(strings.TrimPrefix(f.expect("opt -passes=shift", 0), "\ufeff")); !slices.Equal(got, want) {
			t.Errorf("%q gave %q", text, got)
		}
	}
	f.write("in.ll", "")
	if got := f.expect("opt -passes=shift in.ll", 0, "warning: in.ll is empty"); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestOptConfiguration(t *testing.T) {
	f := newOptFolder(t)
	for _, name := range []string{"pipelines", "variable", "flag"} {
		f.write(name+".toml", "default = '"+name+"'\npipelines."+name+".steps = []")
	}
	for want, cmd := range map[string]*exec.Cmd{"pipelines": f.command("list"), "variable": f.command("list"), "flag": f.command("list", "-config=flag.toml")} {
		if want != "pipelines" {
			cmd.Env = append(cmd.Env, "LLPASS_CONFIG=variable.toml")
		}
		if got, _ := cmd.Output(); !strings.Contains(string(got), "  "+want+" (default)\n") || !strings.Contains(string(got), "  speed: ") {
			t.Errorf("want the default %s, got\n%s", want, got)
		}
	}
	got, _ := f.command("list", "-load-pass-plugin", f.plugin, "shift").Output()
	const want = `  udiv-shift (also shift; from testplugin): turn udiv by a power of two into lshr
      limit=63     the widest shift to make
      quiet=false  make no remarks
`
	if string(got) != want {
		t.Errorf("got\n%s", got)
	}
}

func TestOptReports(t *testing.T) {
	f := newOptFolder(t)
	sample, err := os.ReadFile("../../internal/protocol/conform/samples/opaque.ll")
	if err != nil {
		t.Fatal(err)
	}
	f.write("in.ll", string(sample)+strings.Replace(divisionIR, ", 8", ", 7", 1))
	const opt = "opt -disable-output -passes=shift "
	f.expect(opt+"-pass-remarks=udiv", 0, "remark: sample.c:2:12: division by 8 became a shift [udiv-shift in eighth]\n")
	f.expect(opt+"-pass-remarks-missed=.", 0, "remark: <unknown>:0:0: division by 7 isn't a shift [udiv-shift in victim]\n")
	f.expect(opt+"-pass-remarks=other -pass-remarks-analysis=.", 0)
	f.expect(opt+"-stats -time-passes", 0, " 1 udiv-shift - shifts\n", " ms  udiv-shift\n", " ms  transport\n")
	f.expect(opt+"-print-before=shift -print-after-all -filter-print-funcs=eighth", 0,
		"; *** IR Dump Before udiv-shift on eighth ***\ndefine i32 @eighth(i32 %x) !dbg !3 {\n  %q = udiv", "}\n; *** IR Dump After udiv-shift on eighth ***\n")
	f.expect(opt+"-print-changed", 0, "*** IR Dump At Start ***\n; Opaque", "on eighth ***\ndefine", "on pick omitted because no change")
	f.expect("opt -disable-output -passes=print<count>", 0, "eighth 2\n", "victim 2\n")

	// Later versions must go on writing what testdata/remarks.yaml has.
	f.expect(opt+"-pass-remarks-output=remarks.yaml", 0)
	if want, _ := os.ReadFile("testdata/remarks.yaml"); f.read("remarks.yaml") != string(want) {
		t.Errorf("got\n%s", f.read("remarks.yaml"))
	}
	tool := testenv.LLVM(t, "llvm-remarkutil", 0)
	if out, err := exec.Command(tool, "yaml2bitstream", "testdata/remarks.yaml", "-o", filepath.Join(f.dir, "bitstream")).CombinedOutput(); err != nil {
		t.Errorf("LLVM cannot read the remarks: %v\n%s", err, out)
	}
}

func TestListVerify(t *testing.T) {
	f := newOptFolder(t)
	if out, err := f.command("list", "-verify", f.plugin).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	for mode, want := range map[string][]string{
		"banner": {"FAIL  makes the handshake"},
		"sound":  {"FAIL  answers before the stream ends, and takes a message over 4 MiB", "FAIL  refuses a pass", "FAIL  exits when its standard input closes", "ok    raw: gives valid IR"},
	} {
		out, err := f.command("list", "-timeout=2s", "-verify", f.plugin, "--", mode).CombinedOutput()
		if err == nil || slices.ContainsFunc(want, func(line string) bool { return !strings.Contains(string(out), line) }) {
			t.Errorf("%s: %v\n%s", mode, err, out)
		}
	}
}

func TestCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"llpass op":                      "opt",
		"llpass help ver":                "version",
		"llpass opt in.ll --iso":         "--isolate",
		"llpass opt -pipeline=non":       "-pipeline=none",
		"llpass opt -passes=dce,simplif": "-passes=dce,simplifycfg",
		"llpass opt ":                    "",
	} {
		if got := strings.Join(complete(line), " "); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
	cmd := exec.Command(testenv.Tool(t, "bash"), "-c", `source <(llpass completion bash); COMP_WORDBREAKS='= ' COMP_LINE='llpass opt -pipeline=non' COMP_POINT=99 _llpass; echo "${COMPREPLY[@]}"`)
	cmd.Env = append(os.Environ(), "PATH="+filepath.Dir(testenv.Llpass(t)))
	if out, err := cmd.CombinedOutput(); err != nil || string(out) != "none\n" {
		t.Errorf("bash: %q, %v", out, err)
	}
}

func TestPipelinesPage(t *testing.T) {
	testenv.LLVM(t, "opt", 0)
	testenv.RunManual(t, "docs/pipelines.md", t.TempDir())
}

func TestDebuggingPage(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink(testenv.Build(t, "./internal/testing/testplugin"), filepath.Join(dir, "faulty")); err != nil {
		t.Skip(err)
	}
	testenv.RunManual(t, "docs/debugging.md", dir)
}

func TestPythonExample(t *testing.T) {
	testenv.Tool(t, "protoc")
	if err := exec.Command("/usr/bin/python3", "-c", "import grpc, google.protobuf").Run(); err != nil {
		testenv.Missing(t, "/usr/bin/python3 with python3-grpcio and python3-protobuf is missing")
	}
	root := t.TempDir()
	for _, dir := range []string{"examples/python", "framework/plugin"} {
		if err := os.CopyFS(filepath.Join(root, dir), os.DirFS(filepath.Join(testenv.Root(t), dir))); err != nil {
			t.Fatal(err)
		}
	}
	testenv.RunManual(t, "examples/python/README.md", filepath.Join(root, "examples/python"))
}
