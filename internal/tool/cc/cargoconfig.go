package cc

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/sys/files"
)

// configuredWrapper returns the wrapper of rustc that cargo would use without us,
// or "". Stable cargo cannot be asked, so this follows the order in its manual.
// Cargo itself reports a file that cannot be read.
func configuredWrapper(args []string) string {
	if wrapper, ok := os.LookupEnv("RUSTC_WRAPPER"); ok {
		return wrapper
	}
	for _, value := range slices.Backward(configArgs(args)) {
		wrapper, ok := wrapperInFile(value)
		if !files.IsRegular(value) {
			wrapper, ok = wrapperIn([]byte(value), ".")
		}
		if ok {
			return wrapper
		}
	}
	if wrapper, ok := os.LookupEnv("CARGO_BUILD_RUSTC_WRAPPER"); ok {
		return programIn(".", wrapper)
	}
	for _, dir := range cargoConfigDirs() {
		path := filepath.Join(dir, "config")
		if !files.IsRegular(path) {
			path += ".toml"
		}
		if wrapper, ok := wrapperInFile(path); ok {
			return wrapper
		}
	}
	return ""
}

// configArgs returns the value of each --config.
func configArgs(args []string) []string {
	var values []string
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if value, ok := strings.CutPrefix(arg, "--config="); ok {
			values = append(values, value)
		} else if i > 0 && args[i-1] == "--config" {
			values = append(values, arg)
		}
	}
	return values
}

// cargoConfigDirs returns the folders of cargo's configuration, the one that wins first.
func cargoConfigDirs() []string {
	dir, err := filepath.EvalSymlinks(files.Absolute("."))
	var dirs []string
	for last := ""; err == nil && dir != last; last, dir = dir, filepath.Dir(dir) {
		dirs = append(dirs, filepath.Join(dir, ".cargo"))
	}
	home, _ := os.UserHomeDir()
	return append(dirs, cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(home, ".cargo")))
}

func wrapperInFile(path string) (wrapper string, ok bool) {
	text, err := files.Read(path, maxSideFile)
	if err != nil {
		return "", false
	}
	return wrapperIn(text, filepath.Dir(filepath.Dir(files.Absolute(path))))
}

// wrapperIn reads a configuration whose relative paths start from root.
func wrapperIn(config []byte, root string) (wrapper string, ok bool) {
	top, _ := files.DecodeTOML("", config)
	build, _ := top["build"].(map[string]any)
	wrapper, ok = build["rustc-wrapper"].(string)
	return programIn(root, wrapper), ok
}

// programIn leaves a bare name to be found on PATH.
func programIn(root, program string) string {
	if filepath.IsAbs(program) || !strings.Contains(program, "/") {
		return program
	}
	return files.Absolute(filepath.Join(root, program))
}
