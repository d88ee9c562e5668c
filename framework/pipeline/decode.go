package pipeline

import (
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/text"
)

// formatVersion is the newest value of the optional key "version".
const formatVersion = 1

// Load reads a pipelines.toml file. A plugin's command that is a relative path
// is made absolute, starting from the file's folder.
func Load(path string) (*Config, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, files.ReadError(path, err)
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, maxText+1))
	if err != nil {
		return nil, files.ReadError(path, err)
	}
	c, err := Decode(path, text)
	if err != nil {
		return nil, err
	}
	for name, p := range c.Plugins {
		if !filepath.IsAbs(p.Command) && filepath.Base(p.Command) != p.Command {
			if p.Command, err = filepath.Abs(filepath.Join(filepath.Dir(path), p.Command)); err != nil {
				return nil, err
			}
			c.Plugins[name] = p
		}
	}
	return c, nil
}

// Decode reads the text of a pipelines.toml file; name is for messages. It does
// not follow references to other pipelines, as another Config may define them:
// see [Config.With] and [Config.Check].
func Decode(name string, text []byte) (*Config, error) {
	top, err := files.DecodeTOML(name, text)
	if err != nil {
		return nil, err
	}
	var d decoder
	c := d.config(top)
	if d.err != nil {
		return nil, fmt.Errorf("%s: %w", name, d.err)
	}
	return c, nil
}

// A decoder checks decoded TOML and keeps the first error. Each method takes
// the value's path, such as pipelines.speed.steps[2], for that error.
type decoder struct{ err error }

func (d *decoder) fail(path, format string, args ...any) {
	if d.err != nil {
		return
	}
	if d.err = fmt.Errorf(format, args...); path != "" {
		d.err = fmt.Errorf("%s: %w", path, d.err)
	}
}

// as returns v as a T, or the zero T when v is absent.
func as[T any](d *decoder, path string, v any) T {
	t, ok := v.(T)
	if !ok && v != nil {
		d.fail(path, "want %s, not %s", kindOf(t), kindOf(v))
	}
	return t
}

func kindOf(v any) string {
	switch v.(type) {
	case string:
		return "a string"
	case int64:
		return "an integer"
	case float64:
		return "a fraction"
	case bool:
		return "a boolean"
	case []any, []map[string]any:
		return "a list"
	case map[string]any:
		return "a table"
	}
	return "a date"
}

// table returns v as a table that has only the given keys.
func (d *decoder) table(path string, v any, keys ...string) map[string]any {
	t := as[map[string]any](d, path, v)
	for _, key := range sortedKeys(t) {
		if !slices.Contains(keys, key) {
			hint := text.Hint(key, keys)
			if hint == "" {
				hint = " (the keys here are " + strings.Join(keys, ", ") + ")"
			}
			d.fail(path, "unknown key %q%s", key, hint)
		}
	}
	return t
}

func (d *decoder) list(path string, v any) []any {
	tables, ok := v.([]map[string]any) // written as [[path]]
	if !ok {
		return as[[]any](d, path, v)
	}
	list := make([]any, len(tables))
	for i, t := range tables {
		list[i] = t
	}
	return list
}

func (d *decoder) config(top map[string]any) *Config {
	if v := as[int64](d, "version", top["version"]); top["version"] != nil && v != formatVersion {
		d.fail("version", "this llpass reads version %d, not %d", formatVersion, v)
	}
	d.table("", top, "version", "default", "plugins", "pipelines")
	c := &Config{Default: as[string](d, "default", top["default"]), Plugins: map[string]Plugin{}, Pipelines: map[string]Pipeline{}}
	plugins := as[map[string]any](d, "plugins", top["plugins"])
	for _, name := range sortedKeys(plugins) {
		c.Plugins[name] = d.plugin("plugins."+name, plugins[name])
	}
	pipelines := as[map[string]any](d, "pipelines", top["pipelines"])
	for _, name := range sortedKeys(pipelines) {
		if name == "" {
			d.fail("pipelines", "a pipeline needs a name")
		}
		c.Pipelines[name] = d.pipeline("pipelines."+name, pipelines[name])
	}
	return c
}

func (d *decoder) plugin(path string, v any) Plugin {
	t := d.table(path, v, "command", "args", "timeout", "sha256")
	p := Plugin{Command: as[string](d, path+".command", t["command"]), SHA256: as[string](d, path+".sha256", t["sha256"])}
	if p.Command == "" {
		d.fail(path, "a plugin needs a command")
	}
	for i, arg := range d.list(path+".args", t["args"]) {
		p.Args = append(p.Args, as[string](d, fmt.Sprintf("%s.args[%d]", path, i), arg))
	}
	if t["timeout"] != nil {
		text, _ := t["timeout"].(string)
		if p.Timeout, _ = time.ParseDuration(text); p.Timeout <= 0 {
			d.fail(path+".timeout", `want a duration in quotes, such as "30s"`)
		}
	}
	if sum, err := hex.DecodeString(p.SHA256); t["sha256"] != nil && (err != nil || len(sum) != 32) {
		d.fail(path+".sha256", "want 64 hexadecimal digits")
	}
	return p
}

func (d *decoder) pipeline(path string, v any) Pipeline {
	t := d.table(path, v, "description", "steps", "before", "middle", "after")
	p := Pipeline{
		Description: as[string](d, path+".description", t["description"]),
		Steps:       d.steps(path+".steps", t["steps"]),
		Before:      d.steps(path+".before", t["before"]),
		Middle:      d.steps(path+".middle", t["middle"]),
		After:       d.steps(path+".after", t["after"]),
	}
	if t["steps"] == nil {
		if p.Steps = slices.Concat(p.Before, p.Middle, p.After); p.Steps == nil {
			d.fail(path, "a pipeline needs steps")
		}
	}
	return p
}

func (d *decoder) steps(path string, v any) []Step {
	var steps []Step
	for i, item := range d.list(path, v) {
		path := fmt.Sprintf("%s[%d]", path, i)
		switch item := item.(type) {
		case string:
			parsed, err := Parse(item)
			if err != nil {
				d.fail(path, "%w", err)
			}
			steps = append(steps, parsed...)
		case map[string]any:
			steps = append(steps, d.step(path, item))
		default:
			d.fail(path, "want a string or a table, not %s", kindOf(item))
		}
	}
	return steps
}

func (d *decoder) step(path string, t map[string]any) Step {
	d.table(path, t, "pass", "options", "pipeline", "repeat", "max", "llvm", "functions")
	s := Step{
		Pass:      as[string](d, path+".pass", t["pass"]),
		Options:   d.options(path+".options", t["options"]),
		Pipeline:  as[string](d, path+".pipeline", t["pipeline"]),
		Repeat:    d.steps(path+".repeat", t["repeat"]),
		LLVM:      as[string](d, path+".llvm", t["llvm"]),
		Functions: as[string](d, path+".functions", t["functions"]),
	}
	if t["repeat"] != nil && s.Repeat == nil {
		d.fail(path+".repeat", "a repeat needs steps")
	}
	if t["max"] != nil {
		turns := as[int64](d, path+".max", t["max"])
		if turns < 1 || turns > maxRepeat {
			d.fail(path+".max", "%w", errTurns)
		}
		s.Max = int(turns)
	}
	if err := s.check(); err != nil {
		d.fail(path, "%w", err)
	}
	return s
}

func (d *decoder) options(path string, v any) map[string]string {
	t := as[map[string]any](d, path, v)
	if len(t) == 0 {
		return nil
	}
	options := make(map[string]string, len(t))
	for _, name := range sortedKeys(t) {
		switch value := t[name].(type) {
		case string, bool, int64:
			options[name] = fmt.Sprint(value)
		case float64:
			options[name] = strconv.FormatFloat(value, 'g', -1, 64)
		default:
			d.fail(path+"."+name, "want a string, a number or a boolean, not %s", kindOf(value))
		}
	}
	return options
}
