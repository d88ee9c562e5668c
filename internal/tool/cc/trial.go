package cc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/pipeline"
)

// Each sample has a call that is inlined ahead of middle, and a loop that changes after it.
const (
	clangSample = `struct pair { int a, b; };
static int last;
static int inlined_early(struct pair p) { return p.a * p.b + last; }
void set(int x) { last = x; }
int sum(const struct pair *p, int n) {
  int s = 0;
#pragma clang loop unroll_count(2)
  for (int i = 0; i < n; i++)
    s += inlined_early(p[i]);
  return s;
}
`
	rustSample = `#![no_std]
fn inlined_early(x: u32) -> u32 { x ^ 5 }
#[inline(never)]
pub fn sum(xs: &[u32]) -> u32 {
    let mut s = 0;
    for &x in xs { s += inlined_early(x) }
    s
}
`
)

// tryOut compiles a sample with a new hook. One that does not fit LLVM's layouts
// may crash, hang, run at the wrong place or damage the module.
func (c *compiler) tryOut(ctx context.Context, llpass, hook string) error {
	dir := hook + ".trial"
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	idle := []pipeline.Step{{Pass: "verify"}}
	p := &plan{Llpass: llpass, Stages: [...][]pipeline.Step{idle, idle, idle}, AlwaysReplace: true, FlagsAreKept: true, Hook: hook, KeepIn: dir}
	installed, err := p.install(filepath.Join(dir, "llpass-0"))
	if err != nil {
		return err
	}
	want, err := c.compileSample(ctx, filepath.Join(dir, "sample.s"), "")
	if err != nil {
		return err
	}
	got, err := c.compileSample(ctx, filepath.Join(dir, "sample.s"), installed)
	if err != nil {
		return err
	}
	if err := checkStages(dir); err != nil {
		return err
	}
	if !bytes.Equal(got, want) {
		return errors.New("a module that went through the hook unchanged gave other code")
	}
	return nil
}

// compileSample returns the sample's assembly. The hook may be empty.
func (c *compiler) compileSample(ctx context.Context, output, hook string) ([]byte, error) {
	command, source := &Command{Args: slices.Clone(c.command)}, clangSample
	if c.isRustc {
		source = rustSample
		command = c.rustSampleCommand(output)
		if hook != "" {
			c.addRustHook(command, parseCrate(command.Args), hook)
		}
	} else {
		command.Args = append(command.Args, "--driver-mode=gcc", "-O2", "-S", "-fno-crash-diagnostics", "-x", "c", "-", "-o", output)
		if hook != "" {
			command.Args = append(command.Args, throughDriver(pluginFlag+hook)...)
		}
	}
	if _, err := runTool(ctx, command, source); err != nil {
		return nil, err
	}
	return os.ReadFile(output)
}

func (c *compiler) rustSampleCommand(output string) *Command {
	flags := []string{"-", "--crate-name=sample", "--crate-type=lib", "--emit=asm", "-Copt-level=3", "-Ccodegen-units=1", "-o", output}
	return &Command{Args: slices.Concat(c.command, flags)}
}

// keep saves the module that the hook sent as its count-th.
func keep(dir string, count, stage, level int, module []byte) error {
	name := fmt.Sprintf("%d-%s", count, stageNames[stage])
	if level < 1 || level > 3 { // a script around the compiler may have its own -O
		name += fmt.Sprint("-at-O", level)
	}
	return os.WriteFile(filepath.Join(dir, name+".ll"), module, 0o600)
}

// checkStages checks the modules that keep has saved.
func checkStages(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var calls, modules []string
	for _, entry := range entries {
		if call, ok := strings.CutSuffix(entry.Name(), ".ll"); ok {
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return err
			}
			calls, modules = append(calls, call), append(modules, string(text))
		}
	}
	if len(calls) == 0 {
		return errors.New("it takes the flag for a pass plugin, but runs none")
	}
	if !slices.Equal(calls, []string{"0-before", "1-middle", "2-after"}) {
		return fmt.Errorf("it ran the stages as %v", calls)
	}
	// rustc inlines small functions itself, so for it only the loop tells.
	if modules[before] == modules[middle] || modules[middle] == modules[after] || strings.Contains(modules[middle], "@inlined_early") {
		return errors.New("it ran the stages at the wrong places")
	}
	return nil
}
