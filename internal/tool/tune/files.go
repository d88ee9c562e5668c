package tune

import (
	"cmp"
	"debug/elf"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/tool/cc"
	"github.com/llpass/llpass/internal/tool/measure"
)

const (
	// A file is hot if it runs this share of a program's instructions. Only hot files get choices.
	hotShare    = 0.03
	maxHotFiles = 16

	// keptFunctions is how many of the hottest functions a measurement names.
	keptFunctions = 12
)

var unlimited = math.Inf(1)

// A layout says which source file each function of a build came from.
type layout struct {
	fileOf map[string]string // "" for a name that several files define
	size   map[string]int64  // of each file's code
}

// readLayout returns an empty layout if an object is not machine code in ELF.
func readLayout(compiled []cc.Compiled) layout {
	l := layout{fileOf: map[string]string{}, size: map[string]int64{}}
	names := shortNames(compiled)
	for _, c := range compiled {
		symbols, err := readSymbols(c.Object)
		if err != nil {
			return layout{}
		}
		file := names[c.Source]
		for _, s := range symbols {
			if elf.ST_TYPE(s.Info) != elf.STT_FUNC || s.Section == elf.SHN_UNDEF {
				continue
			}
			l.size[file] += int64(s.Size)
			other, isKnown := l.fileOf[s.Name]
			switch {
			case !isKnown:
				l.fileOf[s.Name] = file
			case other != file && elf.ST_BIND(s.Info) != elf.STB_WEAK: // of weak copies, linkers keep the first
				l.fileOf[s.Name] = ""
			}
		}
	}
	return l
}

func readSymbols(object string) ([]elf.Symbol, error) {
	f, err := elf.Open(object)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	symbols, _ := f.Symbols() // an empty file has no table
	return symbols, nil
}

// shortNames gives each source its base name if no other has that, and else its path.
func shortNames(compiled []cc.Compiled) map[string]string {
	first, isShared := map[string]string{}, map[string]bool{}
	for _, c := range compiled {
		base := path.Base(c.Source)
		first[base] = cmp.Or(first[base], c.Source)
		isShared[base] = isShared[base] || first[base] != c.Source
	}
	names := map[string]string{}
	for _, c := range compiled {
		names[c.Source] = c.Source
		if base := path.Base(c.Source); !isShared[base] {
			names[c.Source] = base
		}
	}
	return names
}

// credit returns the cost of each file that ran, or nil if that is not known.
func (l layout) credit(functions map[string]measure.Cost) map[string]Cost {
	costs := map[string]Cost{}
	for name, spent := range functions {
		if file := l.fileOf[name]; file != "" {
			cost := costs[file]
			cost.Instructions += spent.Instructions
			cost.Cycles += spent.Cycles
			cost.Size = l.size[file]
			costs[file] = cost
		}
	}
	if len(costs) == 0 {
		return nil
	}
	return costs
}

// busiest returns the keys with the largest values, at most n of them, the largest first.
func busiest[V any](values map[string]V, n int, weight func(V) float64) []string {
	keys := slices.Sorted(maps.Keys(values))
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(weight(values[b]), weight(values[a])) })
	return keys[:min(n, len(keys))]
}

// units returns each hot file as a unit, or one unit if their costs cannot be told apart.
func (t *tuner) units() []unit {
	shares := map[string]float64{}
	for _, m := range t.history.Trials[0].Results {
		for file, cost := range m.Files {
			if share := cost.of(Instructions) / m.of(Instructions); share >= hotShare {
				shares[file] += share
			}
		}
	}
	hot := busiest(shares, maxHotFiles, func(share float64) float64 { return share })
	switch {
	case len(hot) == 0 || t.Objective == Size:
		return []unit{{files: []string{""}, whole: true}}
	case t.best.applyTo(t.Start).Recipe.LTO != "":
		return []unit{{files: hot, whole: true}}
	}
	var units []unit
	for _, file := range hot {
		units = append(units, unit{files: []string{file}})
	}
	return units
}

// hottestFunctions returns the places of the functions that run most under the best plan, with no choice yet.
func (t *tuner) hottestFunctions() []pick {
	var hottest []pick
	for i, m := range t.best.trial.Results {
		for _, name := range m.Hottest {
			// A name with a dot is of a copy that the optimiser made.
			if file := t.searched[i].layout.fileOf[name]; file != "" && !strings.ContainsAny(name, ".:") {
				hottest = append(hottest, pick{file: file, function: name})
			}
		}
	}
	return hottest
}
