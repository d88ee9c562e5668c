package bench

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/self"
	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/results"
)

// valgrindMethod changes when a release counts the same run differently.
const valgrindMethod = "2"

// record gives each column a set with its counts and sizes.
func (r *run) record() {
	for i, c := range r.columns {
		c.set = &results.Set{Label: c.Label, Config: r.settings(c)}
		c.set.Config[results.ColumnKey] = strconv.Itoa(i)
		for j, p := range r.programs {
			cell := c.cells[j]
			c.set.Describe(p.Name, cmp.Or(p.Build, strings.Join(append([]string{"source"}, p.Flags...), " ")), p.Fingerprint())
			unit := results.SizeBytes
			if cell.build.Kind == measure.AsModule {
				unit = results.SizeInsts
			}
			c.set.Add(p.Name, unit, float64(cell.build.Size))
			for function, cost := range cell.outcomes[0].Functions {
				c.set.AddFunction(p.Name, function, float64(cost.Instructions))
			}
		}
	}
	for _, e := range r.events() {
		isSampled := r.varies(e) || e.unit != results.Executed && !r.meter.Estimates()
		for _, c := range r.columns {
			for j, p := range r.programs {
				if values := e.samples(c.cells[j]); isSampled {
					c.set.AddVarying(p.Name, e.unit, values)
				} else {
					c.set.Add(p.Name, e.unit, values[0])
				}
			}
		}
	}
}

// settings returns how a column was built and counted.
func (r *run) settings(c *column) map[string]string {
	v := c.Variant
	settings := r.meter.Settings()
	settings["llpass"] = self.Version()
	settings[results.BuildKey] = c.Label
	settings[results.FlagsKey] = strings.Join(v.Flags, " ")
	if r.meter.Counter() == measure.Valgrind {
		settings[results.MethodKey] = valgrindMethod
	}
	if c.Trains {
		settings[results.ProfileKey] = "from the training input"
	} else if sum, err := files.SHA256(v.Profile); err == nil {
		settings[results.ProfileKey] = fmt.Sprintf("sha256 %.12s", sum)
	}

	expanded, _ := mapSteps(v.Pipeline, r.Host.Config.Expand) // the host has checked the steps
	var steps []string
	for _, cell := range c.cells {
		maps.Copy(settings, cell.build.Compilers)
		if text := describeSteps(cell.build.Kind, expanded); !slices.Contains(steps, text) {
			steps = append(steps, text)
		}
		if cell.build.Kind == measure.AsExecutable && !v.Pipeline.Recipe.IsEmpty() {
			recipe := pipeline.Config{Pipelines: map[string]pipeline.Pipeline{"recipe": {Recipe: expanded.Recipe}}}
			_, settings[results.RecipeKey], _ = strings.Cut(string(recipe.Encode()), "[pipelines.recipe]")
		}
	}
	settings[results.StepsKey] = strings.Join(steps, "; ")
	maps.DeleteFunc(settings, func(_, value string) bool { return value == "" })
	return settings
}

// describeSteps spells the steps that a kind of build runs.
func describeSteps(kind measure.Kind, p pipeline.Pipeline) string {
	if kind == measure.AsModule {
		return cmp.Or(pipeline.Format(p.Steps), "none")
	}
	before, middle, after := p.Stages()
	var stages []string
	for i, steps := range [][]pipeline.Step{before, middle, after} {
		if len(steps) > 0 {
			stages = append(stages, []string{"before", "middle", "after"}[i]+"="+pipeline.Format(steps))
		}
	}
	return cmp.Or(strings.Join(stages, " "), "none")
}
