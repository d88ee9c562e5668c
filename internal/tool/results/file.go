package results

import (
	"bytes"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	formatKey     = "llpass-format"
	formatVersion = 1

	namePrefix     = "Program/name="
	functionPrefix = "Function/name="
	functionInfix  = "/function="
	functionUnit   = "function-insts/op"

	// leastShare is the part of its program's instructions below which a function is not stored.
	leastShare = 0.0001
)

// commentKeys are the settings that are stored as "# key: value". benchstat does
// not compare files whose "key: value" lines differ, and these are meant to.
var commentKeys = []string{
	BuildKey, ColumnKey, ClangKey, RustcKey, FlagsKey, ProfileKey, StepsKey, RecipeKey, MethodKey,
	CommitKey, DateKey, DepthKey, SubjectKey, workloadKey, commandKey,
}

// Bytes returns the set in Go's benchmark format.
func (s *Set) Bytes() []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "%s: %d\n", formatKey, formatVersion)
	writeSettings(&b, s.Config)
	b.WriteByte('\n')
	for _, m := range metrics {
		switch {
		case m.kind == timed:
		case slices.ContainsFunc(s.programs, func(p *program) bool { return p.varies[m.unit] }):
			fmt.Fprintf(&b, "Unit %s assume=nothing better=lower\n", m.unit)
		case m.kind == counted || s.has(m.unit):
			fmt.Fprintf(&b, "Unit %s assume=exact better=lower\n", m.unit)
		}
	}
	if slices.ContainsFunc(s.programs, func(p *program) bool { return p.functions != nil }) {
		fmt.Fprintf(&b, "Unit %s assume=exact better=lower\n", functionUnit)
	}
	for _, p := range s.programs {
		b.WriteByte('\n')
		writeSettings(&b, p.own)
		p.writeSamples(&b)
		p.writeFunctions(&b)
	}
	return b.Bytes()
}

func writeSettings(b *bytes.Buffer, settings map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if slices.Contains(commentKeys, key) {
			b.WriteString("# ")
		}
		// Readers of the format take no line of over 64 kB.
		fmt.Fprintf(b, "%s: %.12000s\n", key, strings.Join(strings.Fields(settings[key]), " "))
	}
}

func (p *program) writeSamples(b *bytes.Buffer) {
	for i := 0; ; i++ {
		var line strings.Builder
		for _, m := range metrics {
			if values := p.samples[m.unit]; i < len(values) {
				fmt.Fprintf(&line, " %s %s", strconv.FormatFloat(values[i], 'f', -1, 64), m.unit)
			}
		}
		if line.Len() == 0 {
			return
		}
		fmt.Fprintf(b, "Benchmark%s%s 1%s\n", namePrefix, Escape(p.name), line.String())
	}
}

func (p *program) writeFunctions(b *bytes.Buffer) {
	for _, function := range slices.Sorted(maps.Keys(p.functions)) {
		if n := p.functions[function]; n >= leastShare*p.executed() {
			fmt.Fprintf(b, "Benchmark%s%s%s%s 1 %.0f %s\n", functionPrefix, Escape(p.name), functionInfix, Escape(function), n, functionUnit)
		}
	}
}

// Escape makes a name safe as part of a benchmark's name or a file's name.
// In the former a space would end it, a slash would cut it short and a final
// "-14" would be read as GOMAXPROCS.
func Escape(name string) string {
	var b strings.Builder
	beforeDigits := len(strings.TrimRight(name, "0123456789")) - 1
	for i := 0; i < len(name); {
		r, size := utf8.DecodeRuneInString(name[i:])
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_.+", r) || r == '-' && i != beforeDigits {
			b.WriteRune(r)
		} else {
			for _, c := range []byte(name[i : i+size]) {
				fmt.Fprintf(&b, "%%%02X", c)
			}
		}
		i += size
	}
	return b.String()
}

// Unescape undoes [Escape]. It returns other text as it is.
func Unescape(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}
