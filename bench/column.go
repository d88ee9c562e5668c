package bench

import (
	"fmt"
	"os"
	"slices"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/results"
)

// A column is one way to build the programs, and what came of it.
type column struct {
	measure.Spec
	cells []cell // for each program
	set   *results.Set
}

// A cell is one program in one column.
type cell struct {
	variant  measure.Variant // the column's, with this program's profile
	build    *measure.Build
	outcomes []*measure.Outcome // one for each time that it was counted
}

// chooseColumns pairs the builds with the pipelines.
func (o Options) chooseColumns() ([]*column, error) {
	var specs []measure.Spec
	for _, text := range o.Builds {
		spec, err := measure.ParseSpec(text)
		if err != nil {
			return nil, err
		}
		if _, err := os.Stat(spec.Variant.Profile); err != nil && spec.Variant.Profile != "" {
			return nil, files.ReadError(spec.Variant.Profile, err)
		}
		specs = append(specs, spec)
	}
	if len(specs) == 0 {
		specs = []measure.Spec{{}}
	}
	pipelines := o.Pipelines
	if len(pipelines) == 0 && len(specs) == 1 {
		pipelines = slices.Compact([]string{"none", o.Host.Config.Default})
	}

	var columns []*column
	for _, spec := range specs {
		for _, c := range withEach(spec, pipelines) {
			if slices.ContainsFunc(columns, func(other *column) bool { return other.Label == c.Label }) {
				return nil, fmt.Errorf("%q is given twice", c.Label)
			}
			var err error
			if c.Variant.Pipeline, err = o.Host.Config.Lookup(c.Pipeline); err != nil {
				return nil, err
			}
			columns = append(columns, c)
		}
	}
	return columns, nil
}

// withEach returns a column for each of pipelines, or only one if the spec names its own.
func withEach(spec measure.Spec, pipelines []string) []*column {
	if spec.Pipeline != "" {
		return []*column{{Spec: spec}}
	}
	if len(pipelines) == 0 {
		spec.Pipeline = "none"
		return []*column{{Spec: spec}}
	}
	var columns []*column
	for _, name := range pipelines {
		c := &column{Spec: spec}
		c.Pipeline = name
		c.Label = name
		if spec.Label != "" {
			c.Label = spec.Label + " " + name
		}
		columns = append(columns, c)
	}
	return columns
}
