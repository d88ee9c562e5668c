package cc

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/proc"
)

//go:embed hook/*.cpp hook/*.h
var hookSources embed.FS

// oldestLLVM is the first version that the hook knows.
const oldestLLVM = 14

// hook returns the path of a hook that has been seen to work in the compiler,
// and builds it on first use. A failure is not remembered, as it may pass.
func (c *compiler) hook(ctx context.Context, cache cache, llpass string) (string, error) {
	path := cache.path("hook-" + digest(c.identity, hookSourceDigest()) + ".so")
	if files.IsRegular(path) {
		return path, nil
	}
	err := c.makeHook(ctx, cache, llpass, path)
	if err == nil || ctx.Err() != nil {
		return path, err
	}
	return "", fmt.Errorf("%v cannot load llpass's hook, so the pipeline cannot run: %w\n%s", c, err, c.wayRound())
}

func (c *compiler) wayRound() string {
	if c.isRustc {
		return "Use another rustc, or take three steps: rustc --emit=llvm-ir, llpass opt, and compile the result with clang or llc."
	}
	return fmt.Sprintf("Use another clang, or take three steps:\n  %v -O2 -S -emit-llvm a.c\n  llpass opt a.ll -o b.ll\n  %[1]v -O2 -c b.ll", c)
}

func hookSourceDigest() string {
	entries, _ := hookSources.ReadDir("hook") // embedded files cannot fail
	var sources []byte
	for _, entry := range entries {
		text, _ := hookSources.ReadFile("hook/" + entry.Name())
		sources = append(sources, text...)
	}
	return digestOf(sources)
}

func (c *compiler) makeHook(ctx context.Context, cache cache, llpass, path string) error {
	switch {
	case runtime.GOOS == "windows":
		return errors.New("on Windows, LLVM exports too little for pass plugins")
	case c.major < oldestLLVM:
		return fmt.Errorf("it needs LLVM %d or later", oldestLLVM)
	}
	unlock, err := files.Lock(ctx, path+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	if files.IsRegular(path) { // another job of the build has made it
		return nil
	}
	dir, remove, err := proc.ScratchIn(string(cache)) // the temporary folder may forbid running code
	if err != nil {
		return err
	}
	defer remove()
	sources, _ := fs.Sub(hookSources, "hook")
	if err := os.CopyFS(dir, sources); err != nil {
		return err
	}

	var buildFailure, trialFailure error
	for i, builder := range c.hookBuilders() {
		built := filepath.Join(dir, fmt.Sprint(i, ".so"))
		args := slices.Concat(builder, c.hookFlags(), []string{filepath.Join(dir, "hook.cpp"), "-o", built})
		if _, err := runTool(ctx, &Command{Args: args}, ""); err != nil {
			buildFailure = cmp.Or(buildFailure, err)
			continue
		}
		err := c.tryOut(ctx, llpass, built)
		if err == nil {
			return os.Rename(built, path)
		}
		trialFailure = cmp.Or(trialFailure, err)
	}
	if trialFailure != nil {
		return trialFailure
	}
	return fmt.Errorf("building it needs a C++17 compiler for this machine, such as g++, and %w", buildFailure)
}

// hookBuilders returns the C++ compilers to try. The hook must use the same
// standard library as LLVM, and a clang may be one for another machine.
func (c *compiler) hookBuilders() [][]string {
	if c.isRustc {
		return [][]string{{"c++"}, {"clang++"}, {"clang++", "-stdlib=libc++"}}
	}
	own := append(slices.Clip(c.command), "--driver-mode=g++")
	return [][]string{own, {"c++"}, append(slices.Clip(own), "-stdlib=libc++")}
}

func (c *compiler) hookFlags() []string {
	flags := []string{fmt.Sprint("-DLLVM_MAJOR=", c.major), fmt.Sprint("-DIS_CLANG=", !c.isRustc),
		"-std=c++17", "-Wall", "-Wextra", "-Werror", "-fno-rtti", "-fno-exceptions", "-fPIC", "-shared"}
	if runtime.GOOS == "darwin" {
		return append(flags, "-Wl,-undefined,dynamic_lookup")
	}
	// With -z now, a function that LLVM lacks is a plain error at loading.
	return append(flags, "-Wl,-Bsymbolic,-z,now,-s")
}

// install puts the plan beside a copy of its hook, and returns the copy's path.
// A link would not do: the loader takes two links to one file for one plugin.
func (p *plan) install(stem string) (string, error) {
	if err := p.save(stem); err != nil {
		return "", err
	}
	path := stem + ".so"
	if settings := path + ".settings"; !files.IsRegular(settings) {
		if err := files.WriteBytes(settings, p.hookSettings(stem)); err != nil {
			return "", err
		}
	}
	if files.IsRegular(path) {
		return path, nil
	}
	hook, err := os.ReadFile(p.Hook)
	if err != nil {
		return "", files.ReadError(p.Hook, err)
	}
	return path, files.WriteBytes(path, hook)
}

// hookSettings returns what Settings in server.h reads.
func (p *plan) hookSettings(stem string) []byte {
	letters, loopDepths := "", ""
	for i, steps := range p.Stages {
		if len(steps) > 0 {
			letters += stageNames[i][:1]
			loopDepths += strconv.Itoa(p.loopDepthFor(i))
		}
	}
	lowestLevel := "0"
	if p.Stock && !p.FlagsAreKept { // its passes only optimise
		lowestLevel = "1"
	}
	words := []string{letters, loopDepths, lowestLevel, p.Llpass, StageCommand, stem}
	return []byte(strings.Join(words, "\x00") + "\x00")
}
