package results

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/perf/benchfmt"

	"github.com/llpass/llpass/internal/sys/text"
)

// A reader fills a set from a file, which may be several that were joined.
type reader struct {
	set *Set
	// lines holds the lines that the settings have not been brought up to, of which the first is number line.
	lines []byte
	line  int

	settings map[string]string // shared by programs, so never changed once one has it
	shared   bool
	own      map[string]string
	varies   map[string]bool
}

var settingLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(# )?([a-z][^\s:A-Z]*):(\s.*)?$`) })

// Read reads what [Set.Bytes] wrote. Errors name the file as path.
func Read(path string, text []byte) (*Set, error) {
	r := &reader{set: &Set{Label: path}, lines: text, line: 1, settings: map[string]string{}, varies: map[string]bool{}}
	records := benchfmt.NewReader(bytes.NewReader(text), path)
	for records.Scan() {
		switch record := records.Result().(type) {
		case *benchfmt.SyntaxError:
			return nil, record
		case *benchfmt.UnitMetadata:
			if record.Key == "assume" {
				r.varies[record.OrigUnit] = record.Value != "exact"
			}
		case *benchfmt.Result:
			_, line := record.Pos()
			r.readSettings(line)
			if err := r.add(record); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, line, err)
			}
		}
	}
	if err := records.Err(); err != nil {
		return nil, err
	}
	if len(r.set.programs) == 0 {
		return nil, fmt.Errorf("%s: no results in this file; `llpass bench -o DIR` writes them", path)
	}
	r.set.gatherConfig()
	return r.set, nil
}

// readSettings takes in the lines before the given one. benchfmt would skip the comments among them.
func (r *reader) readSettings(upTo int) {
	for ; r.line < upTo; r.line++ {
		var line []byte
		line, r.lines, _ = bytes.Cut(r.lines, []byte("\n"))
		if bytes.HasPrefix(line, []byte("Benchmark")) {
			continue
		}
		parts := settingLine().FindStringSubmatch(strings.TrimRight(string(line), "\r"))
		if parts != nil && (parts[1] == "" || slices.Contains(commentKeys, parts[2])) {
			r.change(parts[2], strings.TrimSpace(parts[3]))
		}
	}
}

func (r *reader) change(key, value string) {
	switch {
	case key == workloadKey || key == commandKey:
		r.own = maps.Collect(maps.All(r.own))
		r.own[key] = value
		return
	case key == formatKey && r.shared: // another file starts
		r.settings, r.own = map[string]string{}, nil
	case r.shared:
		r.settings = maps.Clone(r.settings)
	}
	r.shared = false
	r.settings[key] = value
}

func (r *reader) add(record *benchfmt.Result) error {
	if err := checkFormat(r.settings[formatKey]); err != nil {
		return err
	}
	name, function, isFunction := record.Name.String(), "", false
	if rest, ok := strings.CutPrefix(name, functionPrefix); ok {
		name, function, isFunction = strings.Cut(rest, functionInfix)
	}
	p := r.set.program(Unescape(strings.TrimPrefix(name, namePrefix)))
	if p.settings == nil {
		p.settings, p.own, p.varies = r.settings, r.own, r.varies
		r.shared = true
	}
	for _, key := range []string{CounterKey, ArchKey, ClangKey, RustcKey, FlagsKey, StepsKey, MethodKey, workloadKey} {
		if was, is := p.setting(key), cmp.Or(r.own[key], r.settings[key]); was != is {
			return fmt.Errorf("%q is here twice, with the %s %q and %q", p.name, key, was, is)
		}
	}
	for _, v := range record.Values {
		if v.OrigUnit != "" {
			v.Value, v.Unit = v.OrigValue, v.OrigUnit
		}
		switch {
		case v.Value < 0 || math.IsNaN(v.Value) || math.IsInf(v.Value, 0):
			return fmt.Errorf("%v %s is not a measurement", v.Value, text.Printable(v.Unit))
		case isFunction:
			r.set.AddFunction(p.name, Unescape(function), v.Value)
		default:
			r.set.Add(p.name, v.Unit, v.Value)
		}
	}
	return nil
}

func checkFormat(text string) error {
	switch version, err := strconv.Atoi(text); {
	case text == "":
		return fmt.Errorf("not written by llpass bench: there is no %q line", formatKey)
	case err != nil || version < formatVersion:
		return fmt.Errorf("%q is no format of results: want %s: %d", text, formatKey, formatVersion)
	case version > formatVersion:
		return fmt.Errorf("results format %d needs a newer llpass; this one reads format %d", version, formatVersion)
	}
	return nil
}
