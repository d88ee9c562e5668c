// Package llvmtool finds LLVM's programs by version, and reads modules in
// whatever form a user hands them over.
//
// It looks in the folder that LLPASS_LLVM_BIN names, then on PATH, for both
// the versioned name (opt-22) and the plain one.
package llvmtool

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/llpass/llpass/internal/sys/proc"
)

// The range of versioned names that FindAtLeast tries.
const oldest, newest = 14, 30

// Find returns the path of a tool of the given major version, or of the newest
// one when major is 0. It also looks in dirs, such as the compiler's folder.
func Find(tool string, major int, dirs ...string) (string, error) {
	if major == 0 {
		return FindAtLeast(tool, 0, dirs...)
	}
	if path := search(tool, major, major, dirs); path != "" {
		return path, nil
	}
	return "", fmt.Errorf("%s of LLVM %d is missing: install it (Debian: %s-%[2]d), then put %[1]s-%[2]d on PATH or its folder in LLPASS_LLVM_BIN",
		tool, major, debianPackage(tool))
}

// FindAtLeast returns the path of the newest tool whose major version is at
// least major. One in LLPASS_LLVM_BIN or dirs wins over a newer one on PATH.
func FindAtLeast(tool string, major int, dirs ...string) (string, error) {
	if path := search(tool, major, max(major, newest), dirs); path != "" {
		return path, nil
	}
	wanted := "LLVM"
	if major > 0 {
		wanted = fmt.Sprintf("LLVM %d or later", major)
	}
	return "", fmt.Errorf("%s of %s is missing: install it (Debian: %s), then put it on PATH or its folder in LLPASS_LLVM_BIN",
		tool, wanted, debianPackage(tool))
}

func search(tool string, low, high int, dirs []string) string {
	if dir := os.Getenv("LLPASS_LLVM_BIN"); dir != "" {
		dirs = append([]string{dir}, dirs...)
	}
	for _, dir := range dirs {
		if abs, err := filepath.Abs(dir); err == nil {
			if path := searchNames(filepath.Join(abs, tool), low, high); path != "" {
				return path
			}
		}
	}
	return searchNames(tool, low, high)
}

func searchNames(tool string, low, high int) string {
	for v := high; v >= max(low, min(oldest, high)); v-- {
		if path, err := exec.LookPath(tool + "-" + strconv.Itoa(v)); err == nil {
			return path
		}
	}
	path, err := exec.LookPath(tool)
	if err != nil {
		return ""
	}
	if low > 0 {
		if v, err := Version(path); err != nil || v < low || v > high {
			return ""
		}
	}
	return path
}

func debianPackage(tool string) string {
	if tool == "clang" || tool == "clang++" {
		return "clang"
	}
	return "llvm"
}

var versions sync.Map // path to major version

// Version returns the major LLVM version that the program at path reports.
func Version(path string) (int, error) {
	if v, ok := versions.Load(path); ok {
		return v.(int), nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	out, err := proc.Command(ctx, path, "--version").Output()
	if err != nil {
		return 0, fmt.Errorf("%s --version: %w", path, err)
	}
	match := regexp.MustCompile(`(?:LLVM|clang) version (\d{1,4})`).FindSubmatch(out)
	if match == nil {
		return 0, fmt.Errorf("%s --version names no LLVM version", path)
	}
	v, err := strconv.Atoi(string(match[1]))
	versions.Store(path, v)
	return v, err
}
