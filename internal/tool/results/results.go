// Package results stores measurements in Go's benchmark format, and compares
// them with the statistics that benchstat uses.
package results

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/perf/benchfmt"
)

// The units of the metrics, as they are spelt in a results file.
const (
	Executed    = "insts/op"
	SizeInsts   = "size-insts"
	SizeBytes   = "size-bytes"
	CompileTime = "compile-ns/op"
	RunTime     = "run-ns/op"
	PeakMemory  = "peak-bytes"
)

const (
	formatKey     = "llpass-format"
	formatVersion = "1"
	namePrefix    = "Program/name="
)

// A metric describes one unit. Lower is better for all of them.
type metric struct {
	unit, name, title string
	exact             bool
}

// metrics is in the order of the tables.
var metrics = [...]metric{
	{Executed, "insts", "executed instructions", true},
	{SizeInsts, "size", "code size, in IR instructions", true},
	{SizeBytes, "size", "code size, in bytes", true},
	{CompileTime, "time", "compile time", false},
	{RunTime, "runtime", "run time", false},
	{PeakMemory, "memory", "peak compile memory", false},
}

// A Set holds the measurements of one pipeline.
type Set struct {
	// Label heads the set's column. It is not stored: the file's name gives it.
	Label string
	// Config says how the measurements were taken: the counter and the tools' versions.
	Config map[string]string

	programs []string
	samples  map[sampleKey][]float64
}

type sampleKey struct{ program, unit string }

// Add records one sample.
func (s *Set) Add(program, unit string, value float64) {
	if s.samples == nil {
		s.samples = map[sampleKey][]float64{}
	}
	if !slices.Contains(s.programs, program) {
		s.programs = append(s.programs, program)
	}
	key := sampleKey{program, unit}
	s.samples[key] = append(s.samples[key], value)
}

// Samples returns the samples of one metric, in the order they were taken.
func (s *Set) Samples(program, unit string) []float64 { return s.samples[sampleKey{program, unit}] }

// Merge adds the samples of other, with prefix before each program's name.
func (s *Set) Merge(other *Set, prefix string) {
	s.Config = other.Config
	for _, program := range other.programs {
		for _, m := range metrics {
			for _, value := range other.Samples(program, m.unit) {
				s.Add(prefix+program, m.unit, value)
			}
		}
	}
}

// Bytes returns the set in Go's benchmark format.
func (s *Set) Bytes() []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "%s: %s\n", formatKey, formatVersion)
	for _, key := range slices.Sorted(maps.Keys(s.Config)) {
		fmt.Fprintf(&b, "%s: %s\n", key, strings.Join(strings.Fields(s.Config[key]), " "))
	}
	b.WriteByte('\n')
	for _, m := range metrics {
		if m.exact {
			fmt.Fprintf(&b, "Unit %s assume=exact better=lower\n", m.unit)
		}
	}
	for _, program := range s.programs {
		b.WriteByte('\n')
		for i := 0; ; i++ {
			var line strings.Builder
			for _, m := range metrics {
				if values := s.Samples(program, m.unit); i < len(values) {
					fmt.Fprintf(&line, " %s %s", strconv.FormatFloat(values[i], 'f', -1, 64), m.unit)
				}
			}
			if line.Len() == 0 {
				break
			}
			fmt.Fprintf(&b, "Benchmark%s%s 1%s\n", namePrefix, Escape(program), line.String())
		}
	}
	return b.Bytes()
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

// Read reads what [Set.Bytes] wrote. Errors name the file as path.
func Read(path string, r io.Reader) (*Set, error) {
	s := &Set{Label: path, Config: map[string]string{}}
	reader := benchfmt.NewReader(r, path)
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			return nil, record
		case *benchfmt.Result:
			if err := s.addRecord(record); err != nil {
				_, line := record.Pos()
				return nil, fmt.Errorf("%s:%d: %w", path, line, err)
			}
		}
	}
	if err := reader.Err(); err != nil {
		return nil, err
	}
	if len(s.programs) == 0 {
		return nil, fmt.Errorf("%s: no results in this file; `llpass bench -o DIR` writes them", path)
	}
	return s, nil
}

func (s *Set) addRecord(record *benchfmt.Result) error {
	switch version := record.GetConfig(formatKey); version {
	case formatVersion:
	case "":
		return fmt.Errorf("not written by llpass bench: there is no %q line", formatKey)
	default:
		return fmt.Errorf("results format %s needs a newer llpass; this one reads format %s", version, formatVersion)
	}
	for _, c := range record.Config {
		if c.File && c.Key != formatKey {
			s.Config[c.Key] = string(c.Value)
		}
	}
	program := Unescape(strings.TrimPrefix(record.Name.String(), namePrefix))
	for _, v := range record.Values {
		if v.OrigUnit != "" {
			v.Value, v.Unit = v.OrigValue, v.OrigUnit
		}
		if v.Value < 0 || math.IsNaN(v.Value) || math.IsInf(v.Value, 0) {
			return fmt.Errorf("%v %s is not a measurement", v.Value, v.Unit)
		}
		s.Add(program, v.Unit, v.Value)
	}
	return nil
}
