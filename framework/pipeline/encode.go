package pipeline

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Encode writes c as a pipelines.toml file, in the style that people write
// one: a step on each line.
func (c *Config) Encode() []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "version = %d\n", formatVersion)
	if c.Default != "" {
		fmt.Fprintf(&b, "default = %s\n", tomlString(c.Default))
	}
	for _, name := range sortedKeys(c.Plugins) {
		p := c.Plugins[name]
		fmt.Fprintf(&b, "\n[plugins.%s]\ncommand = %s\n", tomlKey(name), tomlString(p.Command))
		if len(p.Args) > 0 {
			fmt.Fprintf(&b, "args = [%s]\n", joinEach(p.Args, tomlString))
		}
		if p.Timeout > 0 {
			fmt.Fprintf(&b, "timeout = %s\n", tomlString(p.Timeout.String()))
		}
		if p.SHA256 != "" {
			fmt.Fprintf(&b, "sha256 = %s\n", tomlString(p.SHA256))
		}
	}
	for _, name := range sortedKeys(c.Pipelines) {
		p := c.Pipelines[name]
		fmt.Fprintf(&b, "\n[pipelines.%s]\n", tomlKey(name))
		if p.Description != "" {
			fmt.Fprintf(&b, "description = %s\n", tomlString(p.Description))
		}
		implied := len(p.Steps) > 0 && p.Middle != nil && reflect.DeepEqual(p.Steps, slices.Concat(p.Before, p.Middle, p.After))
		if len(p.Steps) == 0 {
			b.WriteString("steps = []\n")
		} else if !implied {
			writeSteps(&b, "steps", p.Steps)
		}
		writeSteps(&b, "before", p.Before)
		if p.Middle != nil && len(p.Middle) == 0 && !implied {
			b.WriteString("middle = []\n")
		}
		writeSteps(&b, "middle", p.Middle)
		writeSteps(&b, "after", p.After)
		writeRecipe(&b, p.Recipe)
	}
	return b.Bytes()
}

func writeSteps(b *bytes.Buffer, key string, steps []Step) {
	if len(steps) == 0 {
		return
	}
	fmt.Fprintf(b, "%s = [\n", key)
	for _, s := range steps {
		fmt.Fprintf(b, "  %s,\n", tomlStep(s))
	}
	b.WriteString("]\n")
}

func tomlStep(s Step) string {
	if s.Options == nil && s.Functions == "" {
		if parsed, _ := Parse(s.Pass); len(parsed) == 1 && parsed[0].Pass == s.Pass {
			return tomlString(s.Pass)
		}
	}
	var text string
	switch {
	case s.Pipeline != "":
		text = "pipeline = " + tomlString(s.Pipeline)
	case s.LLVM != "":
		text = "llvm = " + tomlString(s.LLVM)
	case s.Repeat != nil:
		text = "repeat = [" + joinEach(s.Repeat, tomlStep) + "]"
	default:
		text = "pass = " + tomlString(s.Pass)
	}
	if s.Max != 0 {
		text += ", max = " + strconv.Itoa(s.Max)
	}
	if len(s.Options) > 0 {
		option := func(name string) string { return tomlKey(name) + " = " + tomlValue(s.Options[name]) }
		text += ", options = { " + joinEach(sortedKeys(s.Options), option) + " }"
	}
	if s.Functions != "" {
		text += ", functions = " + tomlString(s.Functions)
	}
	return "{ " + text + " }"
}

func joinEach[T any](items []T, format func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = format(item)
	}
	return strings.Join(parts, ", ")
}

func tomlValue(s string) string {
	if n, _ := strconv.ParseInt(s, 10, 64); strconv.FormatInt(n, 10) == s || s == "true" || s == "false" {
		return s
	}
	return tomlString(s)
}

func tomlKey(s string) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	if s != "" && strings.Trim(s, bare) == "" {
		return s
	}
	return tomlString(s)
}

func tomlString(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteByte('\\')
			b.WriteRune(r)
		case r < ' ' || r == 0x7f:
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}
