package cc

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/proc"
)

// A compiler is a clang or a rustc.
type compiler struct {
	command     []string // with whatever starts it, but without a cache
	isRustc     bool
	identity    string // differs between compilers that need different hooks
	version     string // what it says of itself
	major       int    // of its LLVM; 0 if it has none
	installedIn []string

	manglesAsLegacy bool // of a rustc, while its unstable flags are locked
}

func (c *compiler) String() string { return strings.Join(c.command, " ") }

// toolLimit is generous, as a parallel build may load the machine. A hook that does not fit can hang.
const toolLimit = 2 * time.Minute

// bypassVariable is set while the hook is made. Should a compiler turn out to be a
// script that calls llpass cc, that must not wait for the hook in turn.
const bypassVariable = "LLPASS_MAKING_HOOK"

// runTool runs a compiler for llpass's own ends, and returns what it prints.
func runTool(ctx context.Context, c *Command, input string) (string, error) {
	path, err := lookPath(c.Args[0])
	if err != nil {
		return "", err
	}
	limited, cancel := context.WithTimeout(ctx, toolLimit)
	defer cancel()
	cmd := proc.Command(limited, path, c.Args[1:]...)
	cmd.Stdin = strings.NewReader(input)
	cmd.Env = append(c.environment(), bypassVariable+"=1", "CCACHE_DISABLE=1")
	said, err := cmd.CombinedOutput()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case limited.Err() != nil:
		return "", fmt.Errorf("%s did not finish within %v", c.Args[0], toolLimit)
	case err != nil:
		return "", fmt.Errorf("%s failed (%w)\n%.1500s", c.Args[0], err, strings.TrimSpace(string(said)))
	}
	return string(said), nil
}

// identifyClang asks a C compiler what it is. The answer of a clang binary is
// remembered; a script or a cache may run another compiler each time.
func identifyClang(ctx context.Context, cache cache, command []string) (*compiler, error) {
	path, err := resolve(command[0])
	if err != nil {
		return nil, err
	}
	memo := cache.path("version-" + digest(command, stamp(path)))
	remembered, err := os.ReadFile(memo)
	version := string(remembered)
	if err != nil || version == "" {
		version, err = runTool(ctx, &Command{Args: append(slices.Clip(command), "--version")}, "")
		if err != nil {
			return nil, fmt.Errorf("cannot tell whether the compiler is clang: %w", err)
		}
		if len(command) == 1 && strings.Contains(filepath.Base(path), "clang") && !isScript(path) {
			_ = files.WriteBytes(memo, []byte(version)) // or the next run asks again
		}
	}
	c := &compiler{command: command, version: version, major: numberAfter(version, "clang version ")}
	if dir := lineAfter(version, "InstalledDir: "); dir != "" {
		c.installedIn = []string{dir}
	}
	c.identity = digest(stamp(path), lineAfter(version, "clang version "), c.installedIn)
	return c, nil
}

func identifyRustc(ctx context.Context, rustc string) (*compiler, error) {
	version, err := runTool(ctx, &Command{Args: []string{rustc, "-vV"}}, "")
	if err != nil {
		return nil, err
	}
	c := &compiler{command: []string{rustc}, isRustc: true, version: version, major: numberAfter(version, "LLVM version: ")}
	c.identity = digest(version)
	return c, nil
}

// resolve returns the file that a command's name stands for.
func resolve(name string) (string, error) {
	path, err := lookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(files.Absolute(path))
}

func isScript(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return true
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, 2))
	return string(start) == "#!"
}

// lineAfter returns the rest of the first line that holds mark.
func lineAfter(text, mark string) string {
	_, rest, _ := strings.Cut(text, mark)
	line, _, _ := strings.Cut(rest, "\n")
	return line
}

// numberAfter returns 0 if text lacks mark.
func numberAfter(text, mark string) (number int) {
	_, _ = fmt.Sscanf(lineAfter(text, mark), "%d", &number)
	return number
}
