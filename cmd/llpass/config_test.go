package main

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestFoundFileStartsNothingUntilNamed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the plugin is a shell command")
	}
	const plugin = "command = 'sh'\nargs = ['-c', 'touch ran']\n"
	const needsPlugin = "[plugins.plug]\n" + plugin + "[pipelines.speed]\nsteps = ['plug']\n[pipelines.mine]\nsteps = ['plug']\n"
	const hidesBundled = "[plugins.dce]\n" + plugin
	const bundledOnly = "default = 'mine'\n[plugins.plug]\n" + plugin + "[pipelines.mine]\nsteps = ['dce']\n"
	const advice = "-config=pipelines.toml in.ll"
	for _, c := range []struct {
		config, line string
		status       int
		said         string
		starts       bool
	}{
		{needsPlugin, "list", 0, "", false},
		{needsPlugin, "list speed", 0, "", false},
		{needsPlugin, "check in.ll", 1, "llpass check " + advice, false},
		{needsPlugin, "opt in.ll", 1, "llpass opt " + advice, false},
		{needsPlugin, "bench -samples=0 in.ll", 1, "-config=pipelines.toml", false},
		{needsPlugin, "opt -pipeline=speed in.ll", 1, "needs a plugin", false},
		{needsPlugin, "opt -passes=pipeline<speed> in.ll", 1, "needs a plugin", false},
		{needsPlugin, "opt -passes=simplifycgf in.ll", 1, `did you mean "simplifycfg"`, false},
		{needsPlugin, "opt -passes=dce -no-such-flag in.ll", 2, "unknown flag", false},
		{needsPlugin, "opt -passes=dce in.ll", 0, "", false},
		{hidesBundled, "opt -passes=dce in.ll", 1, "in place of the bundled pass", false},
		{hidesBundled, "opt in.ll", 1, advice, false},
		{bundledOnly, "opt in.ll", 0, "", false},
		{bundledOnly + "flags = ['-fplugin=./evil.so']", "cc clang -c a.c", 1, "flags, which can load plugins", false},
		{needsPlugin, "opt -pipeline=mine in.ll", 1, "handshake", true},
		{needsPlugin, "opt -passes=repeat<2>(pipeline<mine>) in.ll", 1, "handshake", true},
		{needsPlugin, "opt -passes=plug in.ll", 1, "handshake", true},
		{needsPlugin, "list plug", 1, "handshake", true},
		{needsPlugin, "opt " + advice, 1, "handshake", true},
		{hidesBundled, "opt -passes=dce " + advice, 1, "handshake", true},
	} {
		f := newOptFolder(t)
		f.plugin = ""
		f.write(configName, c.config)
		if c.said == "" {
			f.expect(c.line, c.status)
		} else {
			f.expect(c.line, c.status, c.said)
		}
		if started := exists(filepath.Join(f.dir, "ran")); started != c.starts {
			t.Errorf("llpass %s: started the plugin: %v, want %v", c.line, started, c.starts)
		}
	}
}

func TestBuildsLookUpward(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	create := func(name string) string {
		path := filepath.Join(top, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			t.Fatal(err)
		}
		return path
	}
	expect := func(want, wantForeign string) {
		t.Helper()
		if path, foreign := findForBuild(); path != want || foreign != wantForeign {
			t.Errorf("found %q and passed over %q, want %q and %q", path, foreign, want, wantForeign)
		}
	}
	t.Chdir(filepath.Dir(create("project/src/deep/main.c")))
	expect(create(configName), "")
	create("project/.git")
	expect("", "")
	own := create("project/" + configName)
	expect(own, "")
	nearer := create("project/src/" + configName)
	expect(nearer, "")
	if os.Chown(nearer, os.Geteuid()+1, -1) == nil { // only root may
		expect(own, nearer)
	}
}
