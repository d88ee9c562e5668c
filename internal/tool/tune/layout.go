package tune

import (
	"cmp"
	"debug/elf"
	"path"

	"github.com/llpass/llpass/internal/tool/cc"
	"github.com/llpass/llpass/internal/tool/measure"
)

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
