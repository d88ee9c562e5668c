package cc

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/llpass/llpass/internal/testing/testenv"
)

// Each clang must build its own hook, with no other compiler to fall back on.
func TestHookFitsEachClang(t *testing.T) {
	for _, major := range []int{14, 16, 19, 22} {
		t.Run(fmt.Sprint(major), func(t *testing.T) {
			p := newProject(t, "c")
			p.configure("before = ['halve']\nmiddle = ['halve']\nafter = ['halve']")
			p.write("c++", "#!/bin/sh\nexit 1\n")
			p.write("words.c", "unsigned f(unsigned n) { return n / 1600; }")
			p.env = append(p.env, "XDG_CACHE_HOME="+t.TempDir(), "CLANG="+testenv.LLVM(t, "clang", major))
			// Two jobs need the hook at once.
			p.expect(`PATH="$PWD:$PATH"; llpass cc $CLANG -O2 -flto=thin -S -o thin.ll words.c & job=$!
				llpass cc $CLANG -O2 -g -S -emit-llvm words.c; wait $job
				grep -c 'udiv i32 %0, 200' words.ll thin.ll`, "words.ll:1", "thin.ll:1")
			p.expect("touch words.o; llpass cc -passes='llvm(nonsense)' $CLANG -O2 -c words.c || test ! -e words.o", "nonsense", "error: the pipeline of llpass failed")
		})
	}
}

func TestHookFitsRustc(t *testing.T) {
	t.Parallel()
	c, err := identifyRustc(t.Context(), testenv.Tool(t, "rustc"))
	if err != nil {
		t.Fatal(err)
	}
	cache := cache(t.TempDir())
	if err := c.learnMangling(t.Context(), cache); err != nil {
		t.Fatal(err)
	}
	if _, err := c.hook(t.Context(), cache, testenv.Llpass(t)); err != nil {
		t.Error(err)
	}
}

func TestUnfitCompilersAreRefused(t *testing.T) {
	p := newProject(t, "c")
	p.write("stub.c", "")
	// With this as its C++ compiler, each of the others gets a hook that is no pass plugin.
	const buildsStub = `case "$*" in *hook.cpp*) for last; do :; done; exec $CLANG -shared stub.c -o "$last";; esac` + "\n"
	p.write("c++", "#!/bin/sh\n"+buildsStub)
	for script, want := range map[string]string{
		`echo clang version 13.0.1`:     "it needs LLVM 14 or later",
		buildsStub + `exec $CLANG "$@"`: "entry point not found",
		buildsStub + `for arg; do shift; case $arg in -Xclang|-fpass-plugin=*) ;; *) set -- "$@" "$arg";; esac; done; exec $CLANG "$@"`: "runs none",
	} {
		p.write("odd-clang", "#!/bin/sh\n"+script+"\n")
		out, err := p.try(`PATH="$PWD:$PATH" XDG_CACHE_HOME="$PWD/cache" llpass cc ./odd-clang -O2 -c words.c`)
		if err == nil || !strings.Contains(out, want) || !strings.Contains(out, "llpass opt") {
			t.Errorf("got %v and\n%s\nwant a failure with %q and the way round", err, out, want)
		}
	}
}

func TestCacheIsPrivate(t *testing.T) {
	home, temp := t.TempDir(), t.TempDir()
	t.Setenv("XDG_CACHE_HOME", home)
	t.Setenv("TMPDIR", temp)
	for _, want := range []string{home, temp} {
		cache, err := openCache()
		if err != nil || !strings.HasPrefix(string(cache), want) {
			t.Fatalf("got %s and %v, want a folder in %s", cache, err, want)
		}
		if err := os.Chmod(string(cache), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := openCache(); err == nil || !strings.Contains(err.Error(), "other users can write") {
		t.Errorf("got %v", err)
	}
}

func TestUnusedPlansArePruned(t *testing.T) {
	cache := cache(t.TempDir())
	for _, name := range []string{"old.plan", "old.so", "old.so.settings", "used.plan", "used.so", "hook.so"} {
		if err := os.WriteFile(cache.path(name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(cache.path(name), time.Time{}, time.Now().Add(-2*keepFor)); err != nil {
			t.Fatal(err)
		}
	}
	reuse(cache.path("used.plan"))
	cache.prune()
	left, _ := filepath.Glob(cache.path("*"))
	if got := strings.ReplaceAll(strings.Join(left, " "), string(cache)+"/", ""); got != "hook.so used.plan used.so" {
		t.Errorf("left %s", got)
	}
}
