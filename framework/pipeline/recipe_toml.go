package pipeline

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/text"
)

var (
	recipeKeys = []string{"flags", "link-flags", "lto", "profile", "functions", "files"}

	// functionAttributes change how a function is optimised, and never what it does.
	functionAttributes = []string{"alwaysinline", "cold", "hot", "inlinehint", "minsize", "noinline", "optsize"}
)

func (d *decoder) recipe(at string, t map[string]any) Recipe {
	r := Recipe{
		Flags:     d.flags(at+".flags", t["flags"]),
		LinkFlags: d.flags(at+".link-flags", t["link-flags"]),
		LTO:       files.As[string](d.Checker, at+".lto", t["lto"]),
		Profile:   files.As[string](d.Checker, at+".profile", t["profile"]),
		Functions: d.functions(at+".functions", t["functions"]),
	}
	if r.LTO != "" && r.LTO != "full" && r.LTO != "thin" {
		d.Fail(at+".lto", `want "full" or "thin", not %q`, r.LTO)
	}
	for i, settings := range d.List(at+".files", t["files"]) {
		r.Files = append(r.Files, d.fileSettings(fmt.Sprintf("%s.files[%d]", at, i), settings))
	}
	return r
}

func (d *decoder) flags(at string, v any) []string {
	flags := d.Strings(at, v)
	if len(flags) > 0 && !strings.HasPrefix(flags[0], "-") && !strings.HasPrefix(flags[0], "/") {
		d.Fail(at, "%q is no flag", flags[0])
	}
	return flags
}

func (d *decoder) fileSettings(at string, v any) FileSettings {
	t := d.Table(at, v, "match", "flags", "functions", "middle", "after")
	s := FileSettings{
		Match:     d.Strings(at+".match", t["match"]),
		Flags:     d.flags(at+".flags", t["flags"]),
		Functions: d.functions(at+".functions", t["functions"]),
		Middle:    d.steps(at+".middle", t["middle"]),
		After:     d.steps(at+".after", t["after"]),
	}
	if len(s.Match) == 0 {
		d.Fail(at, `want the files that these settings are for, as in match = ["src/*.c"]`)
	}
	for _, pattern := range s.Match {
		if _, err := path.Match(pattern, ""); err != nil {
			d.Fail(at+".match", "%q: %w", pattern, err)
		}
	}
	return s
}

func (d *decoder) functions(at string, v any) map[string][]string {
	t := files.As[map[string]any](d.Checker, at, v)
	if len(t) == 0 {
		return nil
	}
	functions := map[string][]string{}
	for _, name := range sortedKeys(t) {
		if name == "" || strings.Contains(name, ":") {
			d.Fail(at, "%q is not the name of a symbol; for C++, give the mangled name", name)
		}
		functions[name] = d.Strings(at+"."+name, t[name])
		for _, attribute := range functions[name] {
			if !slices.Contains(functionAttributes, attribute) {
				d.Fail(at+"."+name, "unknown attribute %q%s: use %s", attribute, text.Hint(attribute, functionAttributes), strings.Join(functionAttributes, ", "))
			}
		}
	}
	return functions
}

func writeRecipe(b *bytes.Buffer, r Recipe) {
	entries := slices.Concat(flagEntry("flags", r.Flags), flagEntry("link-flags", r.LinkFlags), functionEntries(r.Functions))
	if r.LTO != "" {
		entries = append(entries, "lto = "+tomlString(r.LTO))
	}
	if r.Profile != "" {
		entries = append(entries, "profile = "+tomlString(r.Profile))
	}
	for _, entry := range entries {
		fmt.Fprintln(b, entry)
	}
	if len(r.Files) == 0 {
		return
	}
	b.WriteString("files = [\n")
	for _, s := range r.Files {
		entries := slices.Concat(
			flagEntry("match", s.Match), flagEntry("flags", s.Flags), functionEntries(s.Functions),
			stepEntry("middle", s.Middle), stepEntry("after", s.After),
		)
		fmt.Fprintf(b, "  { %s },\n", strings.Join(entries, ", "))
	}
	b.WriteString("]\n")
}

// listEntry returns nothing for an empty list.
func listEntry[T any](key string, items []T, format func(T) string) []string {
	if len(items) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s = [%s]", key, joinEach(items, format))}
}

func flagEntry(key string, words []string) []string { return listEntry(key, words, tomlString) }

func stepEntry(key string, steps []Step) []string { return listEntry(key, steps, tomlStep) }

func functionEntries(functions map[string][]string) []string {
	var entries []string
	for _, name := range sortedKeys(functions) {
		entries = append(entries, flagEntry("functions."+tomlKey(name), functions[name])...)
	}
	return entries
}
