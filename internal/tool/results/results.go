// Package results stores measurements in Go's benchmark format, and compares
// them with the statistics that benchstat uses.
package results

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The units of the metrics, as they are spelt in a results file.
const (
	Executed     = "insts/op"
	Cycles       = "cycles/op"
	BranchMisses = "branch-misses/op"
	CacheMisses  = "cache-misses/op"
	SizeInsts    = "size-insts"
	SizeBytes    = "size-bytes"
	CompileTime  = "compile-ns/op"
	RunTime      = "run-ns/op"
	PeakMemory   = "peak-bytes"

	// Estimated goes before the unit of a figure that comes from a simulation.
	Estimated = "est-"
)

// The keys of [Set.Config] that have a meaning here.
const (
	CounterKey = "counter"
	ArchKey    = "goarch"
	// MethodKey numbers the ways in which llpass has used the counter, whose counts differ.
	MethodKey = "method"

	// These describe the build: its name, its place in the run, and how it was made.
	BuildKey   = "build"
	ColumnKey  = "column"
	ClangKey   = "clang"
	RustcKey   = "rustc"
	FlagsKey   = "flags"
	ProfileKey = "profile"
	StepsKey   = "steps"
	RecipeKey  = "recipe"

	// These place a set in a history. The depth is the commit's number of ancestors.
	CommitKey  = "commit"
	DateKey    = "date"
	DepthKey   = "depth"
	SubjectKey = "subject"
)

// The settings that each program has for itself.
const workloadKey, commandKey = "workload", "command"

// A kind says how a metric's samples are read.
type kind int

const (
	counted   kind = iota // exact, unless it was seen to vary
	simulated             // likewise, but only an estimate of what a processor does
	timed                 // always sampled
)

// A metric describes one unit. Lower is better for all of them.
type metric struct {
	unit, name, title string
	kind              kind
}

// metrics is in the order of the tables.
var metrics = [...]metric{
	{Executed, "insts", "executed instructions", counted},
	{Cycles, "cycles", "cycles", timed},
	{Estimated + Cycles, "cycles", "estimated cycles", simulated},
	{BranchMisses, "branch-misses", "branch misses", timed},
	{Estimated + BranchMisses, "branch-misses", "estimated branch misses", simulated},
	{CacheMisses, "cache-misses", "cache misses", timed},
	{Estimated + CacheMisses, "cache-misses", "estimated cache misses", simulated},
	{SizeInsts, "size", "code size, in IR instructions", counted},
	{SizeBytes, "size", "code size, in bytes", counted},
	{CompileTime, "time", "compile time", timed},
	{RunTime, "runtime", "run time", timed},
	{PeakMemory, "memory", "peak compile memory", timed},
}

// MetricNames returns the values that [Table.Metric] takes for measurements.
func MetricNames() []string {
	var names []string
	for _, m := range metrics {
		names = append(names, m.name)
	}
	return slices.Compact(names)
}

// A Set holds the measurements of one build of some programs.
type Set struct {
	// Label heads the set's column. The file's name gives it.
	Label string
	// Config says how the measurements were taken: the counter, the tools, the flags and the steps.
	// Where programs that were read differ in a setting, it lists the values.
	Config map[string]string

	programs []*program
	byName   map[string]*program
}

// A program holds the measurements of one program in a set.
type program struct {
	name      string
	samples   map[string][]float64 // by unit
	varies    map[string]bool      // the units of counts that did not repeat
	functions map[string]float64   // executed instructions

	// settings is what the file said where the program was read, or nil for the set's Config.
	settings map[string]string
	own      map[string]string
}

func (s *Set) program(name string) *program {
	p := s.byName[name]
	if p == nil {
		p = &program{name: name, samples: map[string][]float64{}}
		s.insert(p)
	}
	return p
}

func (s *Set) insert(p *program) {
	if s.byName == nil {
		s.byName = map[string]*program{}
	}
	s.programs = append(s.programs, p)
	s.byName[p.name] = p
}

func (p *program) setting(key string) string { return cmp.Or(p.own[key], p.settings[key]) }

// setting returns what held when one of the set's programs was measured.
func (s *Set) setting(p *program, key string) string {
	if p.settings == nil {
		return cmp.Or(p.own[key], s.Config[key])
	}
	return p.setting(key)
}

func (s *Set) has(unit string) bool {
	return slices.ContainsFunc(s.programs, func(p *program) bool { return len(p.samples[unit]) > 0 })
}

// executed returns the first count of the program's instructions, or 0.
func (p *program) executed() float64 {
	if counts := p.samples[Executed]; len(counts) > 0 {
		return counts[0]
	}
	return 0
}

// Describe records how a program is built, and a fingerprint of the work that it is given.
func (s *Set) Describe(program, command, workload string) {
	s.program(program).own = map[string]string{commandKey: command, workloadKey: workload}
}

// Add records one sample. A count is taken to be exact.
func (s *Set) Add(program, unit string, value float64) {
	p := s.program(program)
	p.samples[unit] = append(p.samples[unit], value)
}

// AddVarying records the samples of a count that is not exact.
func (s *Set) AddVarying(program, unit string, values []float64) {
	p := s.program(program)
	p.samples[unit] = append(p.samples[unit], values...)
	p.varies = maps.Collect(maps.All(p.varies))
	p.varies[unit] = true
}

// AddFunction records the instructions that one function executed.
func (s *Set) AddFunction(program, function string, instructions float64) {
	p := s.program(program)
	if p.functions == nil {
		p.functions = map[string]float64{}
	}
	const longest = 1000 // C++ has names that no line could hold
	p.functions[fmt.Sprintf("%.*s", longest, function)] += instructions
}

// Samples returns the samples of one metric, in the order they were taken.
func (s *Set) Samples(program, unit string) []float64 {
	if p := s.byName[program]; p != nil {
		return p.samples[unit]
	}
	return nil
}

// merged returns one set with the programs of all parts, which were read from
// files, under names such as "speed/maze".
func merged(label string, parts []*Set) *Set {
	whole := &Set{Label: label}
	for _, part := range parts {
		for _, p := range part.programs {
			renamed := *p
			renamed.name = part.Label + "/" + p.name
			whole.insert(&renamed)
		}
	}
	whole.gatherConfig()
	return whole
}

// gatherConfig sets Config from the settings of programs that were read.
func (s *Set) gatherConfig() {
	const most = 8
	values := map[string][]string{}
	for _, p := range s.programs {
		for key, value := range p.settings {
			if key != formatKey && len(values[key]) < most && !slices.Contains(values[key], value) {
				values[key] = append(values[key], value)
			}
		}
	}
	s.Config = map[string]string{}
	for key, all := range values {
		s.Config[key] = strings.Join(all, "; ")
	}
}

// programsOf returns the names of the sets' programs, in the order in which they first occur.
func programsOf(sets []*Set) []string {
	var names []string
	seen := map[string]bool{}
	for _, s := range sets {
		for _, p := range s.programs {
			if !seen[p.name] {
				seen[p.name] = true
				names = append(names, p.name)
			}
		}
	}
	return names
}
