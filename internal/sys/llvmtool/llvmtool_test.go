//go:build unix

package llvmtool

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"opt-16", "opt-19", "opt"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\necho Some LLVM version 21.1.0\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	t.Setenv("LLPASS_LLVM_BIN", "")
	for major, want := range map[int]string{16: "opt-16", 21: "opt", 0: "opt-19"} {
		if got, err := Find("opt", major); err != nil || filepath.Base(got) != want {
			t.Errorf("Find(opt, %d) = %q, %v; want %s", major, got, err, want)
		}
	}
	if got, err := FindAtLeast("opt", 20); err != nil || filepath.Base(got) != "opt" {
		t.Errorf("FindAtLeast(opt, 20) = %q, %v", got, err)
	}
	if _, err := Find("opt", 22); err == nil || !strings.Contains(err.Error(), "opt of LLVM 22 is missing") {
		t.Errorf("Find(opt, 22): %v", err)
	}
}
