package results

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/sys/text"
)

// Visible is the least change that does not print as 0.00%.
const Visible = 0.00005

func (c *Cell) rose() bool {
	return c != nil && c.Change != nil && c.Change.Significant && c.Change.Ratio >= 1+Visible
}

func (c *Cell) fell() bool {
	return c != nil && c.Change != nil && c.Change.Significant && c.Change.Ratio <= 1-Visible
}

// List names the first few of some programs.
func List(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func (c *Comparison) note(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

// relate notes how s differs from the baseline, and fails if the two cannot be compared at all.
func (c *Comparison) relate(base, s *Set) error {
	shared, sameMethod := 0, true
	var unlike, rebuilt []string
	for _, p := range s.programs {
		from, to := base.find(p.name), measured{s, p}
		if from.program == nil {
			continue
		}
		if err := otherCounter(from, to); err != nil {
			return err
		}
		shared++
		sameMethod = sameMethod && from.get(MethodKey) == to.get(MethodKey)
		if otherWork(from, to) {
			unlike = append(unlike, p.name)
		}
		if a, b := from.get(commandKey), to.get(commandKey); a != b && a != "" && b != "" {
			rebuilt = append(rebuilt, p.name)
		}
	}
	if shared == 0 {
		return fmt.Errorf("%s and %s have no program in common", text.Printable(base.Label), text.Printable(s.Label))
	}
	if shared != len(base.programs) || shared != len(s.programs) {
		c.note("%s and %s differ in their programs: means cover the %d they share", base.Label, s.Label, shared)
	}
	if unlike != nil {
		c.note("%s gave other input, arguments or archives to %s, so those are not compared", s.Label, List(unlike))
	}
	if rebuilt != nil {
		c.note("%s has another build command or other flags for %s", s.Label, List(rebuilt))
	}
	if !sameMethod {
		c.note("%s and %s: %s", base.Label, s.Label, otherMethod)
	}
	c.noteSettings(base, s)
	return nil
}

// noteSettings notes the settings in which s differs, unless its label tells them.
func (c *Comparison) noteSettings(base, s *Set) {
	all := maps.Collect(maps.All(base.Config))
	maps.Copy(all, s.Config)
	sameName := s.Config[BuildKey] != "" && s.Config[BuildKey] == base.Config[BuildKey]
	for _, key := range slices.Sorted(maps.Keys(all)) {
		value := s.Config[key]
		switch {
		case value == base.Config[key] || value != "" && strings.Contains(s.Label, value):
		case key == ProfileKey && strings.Contains(s.Label, key):
		case key == StepsKey || key == RecipeKey:
			if sameName {
				c.note("%s differs from %s in its %s", s.Label, base.Label, key)
			}
		case !slices.Contains(unshownKeys, key):
			c.note("%s has %s: %s", s.Label, key, cmp.Or(value, "none"))
		}
	}
}

// markSlower marks the rows whose instructions fall while their cycles rise.
func (c *Comparison) markSlower() {
	if len(c.Tables) == 0 || c.Tables[0].Unit != Executed {
		return
	}
	instructions := c.Tables[0]
	rows := map[string]*Row{}
	for i, row := range instructions.Rows {
		rows[row.Name] = &instructions.Rows[i]
	}
	var slower []string
	for _, t := range c.Tables {
		if t.Metric != "cycles" {
			continue
		}
		for _, cycles := range t.Rows {
			row := rows[cycles.Name]
			var marks []string
			for i, cell := range cycles.Cells {
				if row == nil || !cell.rose() || !row.Cells[i].fell() {
					continue
				}
				mark := t.Title + " " + cell.Brief()
				if len(t.Columns) > 2 {
					mark += " in " + t.Columns[i]
				}
				marks = append(marks, mark)
			}
			if marks != nil {
				row.Note = "! but " + strings.Join(marks, ", ")
				slower = append(slower, row.Name)
			}
		}
	}
	if slower != nil {
		c.note("instructions fall but cycles rise in %s", List(slower))
	}
}

// noteVarying names the programs whose counts of instructions did not repeat.
func (c *Comparison) noteVarying(programs []string, sets []*Set) {
	var varying []string
	for _, name := range programs {
		differs := func(s *Set) bool {
			counts := s.Samples(name, Executed)
			return len(counts) > 1 && slices.Min(counts) != slices.Max(counts)
		}
		if slices.ContainsFunc(sets, differs) {
			varying = append(varying, name)
		}
	}
	if varying != nil && !c.Tables[0].Exact {
		c.note("the count varies from run to run for %s, so instructions are sampled, as times are", List(varying))
	}
}

// noteWarnings makes a note of each of benchmath's warnings, with the rows that it is about.
func (c *Comparison) noteWarnings() {
	const most = 5 // for each table: a warning that quotes its values differs for each cell
	for _, t := range c.Tables {
		var warnings []string
		rows := map[string][]string{}
		for _, row := range t.Rows {
			for _, cell := range row.Cells {
				if cell == nil {
					continue
				}
				for _, warning := range cell.Warnings {
					names := rows[warning]
					if names == nil {
						warnings = append(warnings, warning)
					}
					if names == nil || names[len(names)-1] != row.Name {
						rows[warning] = append(names, row.Name)
					}
				}
			}
		}
		for _, warning := range warnings[:min(len(warnings), most)] {
			c.note("%s of %s: %s", t.Title, List(rows[warning]), warning)
		}
		if len(warnings) > most {
			c.note("%s: %d more warnings, which -format=json lists", t.Title, len(warnings)-most)
		}
	}
}
