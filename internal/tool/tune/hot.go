package tune

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

const (
	// A file is hot if it runs this share of a program's instructions. Only hot files get choices.
	hotShare    = 0.03
	maxHotFiles = 16

	// keptFunctions is how many of the hottest functions a measurement names.
	keptFunctions = 12
)

var unlimited = math.Inf(1)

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
