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

// writeRecipe ends the table of the pipeline that key names.
func writeRecipe(b *bytes.Buffer, key string, r Recipe) {
	writeFlags(b, "flags", r.Flags)
	writeFlags(b, "link-flags", r.LinkFlags)
	if r.LTO != "" {
		fmt.Fprintf(b, "lto = %s\n", tomlString(r.LTO))
	}
	if r.Profile != "" {
		fmt.Fprintf(b, "profile = %s\n", tomlString(r.Profile))
	}
	writeFunctions(b, r.Functions)
	for _, s := range r.Files {
		fmt.Fprintf(b, "\n[[pipelines.%s.files]]\nmatch = [%s]\n", key, joinEach(s.Match, tomlString))
		writeFlags(b, "flags", s.Flags)
		writeFunctions(b, s.Functions)
		writeSteps(b, "middle", s.Middle)
		writeSteps(b, "after", s.After)
	}
}

// writeFlags puts a long list on several lines, each -mllvm beside its value.
func writeFlags(b *bytes.Buffer, key string, flags []string) {
	const width = 100
	line := joinEach(flags, tomlString)
	if len(flags) == 0 {
		return
	}
	if len(line) <= width {
		fmt.Fprintf(b, "%s = [%s]\n", key, line)
		return
	}
	fmt.Fprintf(b, "%s = [", key)
	for i, flag := range flags {
		if i == 0 || flags[i-1] != "-mllvm" {
			b.WriteString("\n ")
		}
		fmt.Fprintf(b, " %s,", tomlString(flag))
	}
	b.WriteString("\n]\n")
}

func writeFunctions(b *bytes.Buffer, functions map[string][]string) {
	for _, name := range sortedKeys(functions) {
		fmt.Fprintf(b, "functions.%s = [%s]\n", tomlKey(name), joinEach(functions[name], tomlString))
	}
}
