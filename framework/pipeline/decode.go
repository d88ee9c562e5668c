package pipeline

import (
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/llpass/llpass/internal/sys/files"
)

// formatVersion is the newest value of the optional key "version".
const formatVersion = 1

// Load reads a pipelines.toml file. A plugin's command or a profile that is a
// relative path is made absolute, starting from the file's folder.
func Load(path string) (*Config, error) {
	text, err := files.Read(path, maxText)
	if err != nil {
		return nil, err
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
	for name, p := range c.Pipelines {
		if profile := p.Recipe.Profile; profile != "" && !filepath.IsAbs(profile) {
			if p.Recipe.Profile, err = filepath.Abs(filepath.Join(filepath.Dir(path), profile)); err != nil {
				return nil, err
			}
			c.Pipelines[name] = p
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
	d := decoder{new(files.Checker)}
	c := d.config(top)
	if d.Err != nil {
		return nil, fmt.Errorf("%s: %w", name, d.Err)
	}
	return c, nil
}

type decoder struct{ *files.Checker }

func (d *decoder) config(top map[string]any) *Config {
	if v := files.As[int64](d.Checker, "version", top["version"]); top["version"] != nil && v != formatVersion {
		d.Fail("version", "this llpass reads version %d, not %d", formatVersion, v)
	}
	d.Table("", top, "version", "default", "plugins", "pipelines")
	c := &Config{Default: files.As[string](d.Checker, "default", top["default"]), Plugins: map[string]Plugin{}, Pipelines: map[string]Pipeline{}}
	plugins := files.As[map[string]any](d.Checker, "plugins", top["plugins"])
	for _, name := range sortedKeys(plugins) {
		c.Plugins[name] = d.plugin(fmt.Sprintf("plugins.%.200s", name), plugins[name])
	}
	pipelines := files.As[map[string]any](d.Checker, "pipelines", top["pipelines"])
	for _, name := range sortedKeys(pipelines) {
		if name == "" {
			d.Fail("pipelines", "a pipeline needs a name")
		}
		c.Pipelines[name] = d.pipeline(fmt.Sprintf("pipelines.%.200s", name), pipelines[name])
	}
	return c
}

func (d *decoder) plugin(path string, v any) Plugin {
	t := d.Table(path, v, "command", "args", "timeout", "sha256")
	p := Plugin{Command: files.As[string](d.Checker, path+".command", t["command"]), SHA256: files.As[string](d.Checker, path+".sha256", t["sha256"])}
	if p.Command == "" {
		d.Fail(path, "a plugin needs a command")
	}
	p.Args = d.Strings(path+".args", t["args"])
	if t["timeout"] != nil {
		text, _ := t["timeout"].(string)
		if p.Timeout, _ = time.ParseDuration(text); p.Timeout <= 0 {
			d.Fail(path+".timeout", `want a duration in quotes, such as "30s"`)
		}
	}
	if sum, err := hex.DecodeString(p.SHA256); t["sha256"] != nil && (err != nil || len(sum) != 32) {
		d.Fail(path+".sha256", "want 64 hexadecimal digits")
	}
	return p
}

func (d *decoder) pipeline(path string, v any) Pipeline {
	t := d.Table(path, v, append([]string{"description", "steps", "before", "middle", "after"}, recipeKeys...)...)
	p := Pipeline{
		Description: files.As[string](d.Checker, path+".description", t["description"]),
		Steps:       d.steps(path+".steps", t["steps"]),
		Before:      d.steps(path+".before", t["before"]),
		Middle:      d.steps(path+".middle", t["middle"]),
		After:       d.steps(path+".after", t["after"]),
		Recipe:      d.recipe(path, t),
	}
	if p.Middle == nil && (t["middle"] != nil || t["steps"] == nil) {
		p.Middle = []Step{} // so that Steps do not take its place
	}
	if t["steps"] == nil {
		if p.Steps = slices.Concat(p.Before, p.Middle, p.After); p.Steps == nil {
			d.Fail(path, "a pipeline needs steps")
		}
	}
	return p
}

func (d *decoder) steps(path string, v any) []Step {
	var steps []Step
	for i, item := range d.List(path, v) {
		path := fmt.Sprintf("%s[%d]", path, i)
		switch item := item.(type) {
		case string:
			parsed, err := Parse(item)
			if err != nil {
				d.Fail(path, "%w", err)
			}
			steps = append(steps, parsed...)
		case map[string]any:
			steps = append(steps, d.step(path, item))
		default:
			d.Fail(path, "want a string or a table, not %s", files.KindOf(item))
		}
	}
	return steps
}

func (d *decoder) step(path string, t map[string]any) Step {
	d.Table(path, t, "pass", "options", "pipeline", "repeat", "max", "llvm", "functions")
	s := Step{
		Pass:      files.As[string](d.Checker, path+".pass", t["pass"]),
		Options:   d.options(path+".options", t["options"]),
		Pipeline:  files.As[string](d.Checker, path+".pipeline", t["pipeline"]),
		Repeat:    d.steps(path+".repeat", t["repeat"]),
		LLVM:      files.As[string](d.Checker, path+".llvm", t["llvm"]),
		Functions: files.As[string](d.Checker, path+".functions", t["functions"]),
	}
	if t["repeat"] != nil && s.Repeat == nil {
		d.Fail(path+".repeat", "a repeat needs steps")
	}
	if t["max"] != nil {
		turns := files.As[int64](d.Checker, path+".max", t["max"])
		if turns < 1 || turns > maxRepeat {
			d.Fail(path+".max", "%w", errTurns)
		}
		s.Max = int(turns)
	}
	if err := s.check(); err != nil {
		d.Fail(path, "%w", err)
	}
	return s
}

func (d *decoder) options(path string, v any) map[string]string {
	t := files.As[map[string]any](d.Checker, path, v)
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
			d.Fail(path+"."+name, "want a string, a number or a boolean, not %s", files.KindOf(value))
		}
	}
	return options
}
