package measure

import (
	"fmt"
	"strings"

	"github.com/llpass/llpass/internal/tool/cc"
)

// A Spec is a variant as the -build flag spells it:
//
//	[COMPILER] [FLAG...] [profile | profile=FILE] [pipeline=NAME] [name=LABEL]
type Spec struct {
	// Variant lacks its Pipeline.
	Variant Variant
	// Pipeline names one, or is "".
	Pipeline string
	// Trains says that each program is to be built with a profile of its training workload.
	Trains bool
	Label  string
}

// ParseSpec reads a Spec.
func ParseSpec(text string) (Spec, error) {
	words := strings.Fields(text)
	s := Spec{Label: strings.Join(words, " ")}
	if len(words) == 0 {
		return s, fmt.Errorf("a build needs a compiler, flags, profile or pipeline=NAME, as in %q", "clang-19 -O3 profile")
	}
	for i, word := range words {
		key, value, hasValue := strings.Cut(word, "=")
		switch {
		case word == "profile":
			s.Trains = true
		case hasValue && value == "" && !strings.HasPrefix(word, "-"):
			return s, fmt.Errorf("in the build %q, %q needs a value", text, word)
		case key == "profile":
			s.Variant.Profile = value
		case hasValue && key == "pipeline":
			s.Pipeline = value
		case hasValue && key == "name":
			s.Label = value
		case strings.HasPrefix(word, "-") || i > 0 && cc.TakesValue(words[i-1]):
			s.Variant.Flags = append(s.Variant.Flags, word)
		case i == 0 && !hasValue:
			s.Variant.Compiler = word
		default:
			return s, fmt.Errorf("in the build %q, %q is not a flag, profile, pipeline=NAME or name=LABEL; a compiler comes first", text, word)
		}
	}
	if s.Trains && s.Variant.Profile != "" {
		return s, fmt.Errorf("the build %q both gathers a profile and names one", text)
	}
	return s, s.Variant.checkCompiler()
}

// ChangesCompiler reports whether the spec says more than a module's steps can carry out.
func (s Spec) ChangesCompiler() bool { return s.Trains || s.Variant.changesCompiler() }
