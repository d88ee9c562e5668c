// Package replay writes reproducers: folders from which another llpass runs the
// same steps on the same module.
package replay

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/files"
)

// The files of a reproducer.
const (
	InputFile  = "input.ll"
	ConfigFile = "pipelines.toml"
)

// Config returns a configuration whose default pipeline is the given steps. Its
// plugins lose their checksums, as the point is to run them again after a fix.
func Config(plugins map[string]pipeline.Plugin, description string, steps []pipeline.Step) *pipeline.Config {
	const name = "reproducer"
	config := &pipeline.Config{
		Default:   name,
		Plugins:   map[string]pipeline.Plugin{},
		Pipelines: map[string]pipeline.Pipeline{name: {Description: description, Steps: steps}},
	}
	for name, plugin := range plugins {
		plugin.SHA256 = ""
		config.Plugins[name] = plugin
	}
	return config
}

// Save writes a reproducer to a folder within parent, and returns that. The
// folder is named after its contents, so a failure that recurs fills no disk.
func Save(parent string, module []byte, config *pipeline.Config) (string, error) {
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return "", err
	}
	encoded := config.Encode()
	fresh, err := os.MkdirTemp(parent, "llpass-reproducer-")
	if err != nil {
		return "", err
	}
	err = errors.Join(
		os.WriteFile(filepath.Join(fresh, InputFile), module, 0o666),
		os.WriteFile(filepath.Join(fresh, ConfigFile), encoded, 0o666),
	)
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(fresh))
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %x %s", os.Getuid(), sha256.Sum256(module), encoded))
	named := filepath.Join(parent, fmt.Sprintf("llpass-reproducer-%x", sum[:6]))
	if os.Rename(fresh, named) == nil {
		return named, nil
	}
	// The name is taken: by the same reproducer, by one that has been edited, or by a stranger.
	if !files.IsOwn(named) || !holds(named, InputFile, module) || !holds(named, ConfigFile, encoded) {
		return fresh, nil
	}
	return named, os.RemoveAll(fresh)
}

func holds(dir, name string, want []byte) bool {
	got, err := files.Read(filepath.Join(dir, name), int64(len(want)))
	return err == nil && bytes.Equal(got, want)
}
