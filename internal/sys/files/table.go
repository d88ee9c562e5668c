package files

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/sys/text"
)

// A Checker checks decoded TOML and keeps the first error. Each method takes
// the value's path, such as pipelines.speed.steps[2], for that error.
type Checker struct{ Err error }

// Fail records an error at path, unless there is one already.
func (c *Checker) Fail(path, format string, args ...any) {
	if c.Err != nil {
		return
	}
	c.Err = fmt.Errorf(format, args...)
	if path != "" {
		c.Err = fmt.Errorf("%s: %w", path, c.Err)
	}
}

// As returns v as a T, or the zero T when v is absent.
func As[T any](c *Checker, path string, v any) T {
	t, ok := v.(T)
	if !ok && v != nil {
		c.Fail(path, "want %s, not %s", KindOf(t), KindOf(v))
	}
	return t
}

// KindOf names the type of a TOML value.
func KindOf(v any) string {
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

// Table returns v as a table that has only the given keys.
func (c *Checker) Table(path string, v any, keys ...string) map[string]any {
	t := As[map[string]any](c, path, v)
	for _, key := range slices.Sorted(maps.Keys(t)) {
		if !slices.Contains(keys, key) {
			hint := text.Hint(key, keys)
			if hint == "" {
				hint = " (the keys here are " + strings.Join(keys, ", ") + ")"
			}
			c.Fail(path, "unknown key %q%s", key, hint)
		}
	}
	return t
}

// List returns v as a list.
func (c *Checker) List(path string, v any) []any {
	tables, ok := v.([]map[string]any) // written as [[path]]
	if !ok {
		return As[[]any](c, path, v)
	}
	list := make([]any, len(tables))
	for i, t := range tables {
		list[i] = t
	}
	return list
}

// Strings returns v as a list of strings.
func (c *Checker) Strings(path string, v any) []string {
	var words []string
	for i, word := range c.List(path, v) {
		words = append(words, As[string](c, fmt.Sprintf("%s[%d]", path, i), word))
	}
	return words
}
