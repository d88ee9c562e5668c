package llirbridge

import (
	"fmt"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// An Attribute is an attribute as IR spells it, such as "noundef" or
// "memory(read)". A pass finds all attributes in this form, as llir has types for only the old ones.
type Attribute string

// String returns a as IR spells it.
func (a Attribute) String() string { return string(a) }

// IsFuncAttribute lets a stand among the attributes of a function.
func (Attribute) IsFuncAttribute() {}

// IsParamAttribute lets a stand among the attributes of a parameter.
func (Attribute) IsParamAttribute() {}

// IsReturnAttribute lets a stand among the attributes of a result.
func (Attribute) IsReturnAttribute() {}

// showAttrs returns a list of one of llir's three interfaces for attributes.
func showAttrs[A fmt.Stringer](attrs ir.Attrs) []A {
	var list []A
	for name, value := range attrs.All() {
		list = append(list, any(Attribute(ir.Attrs{}.With(name, value).String())).(A))
	}
	return list
}

func attrsFrom[A fmt.Stringer](list []A) ir.Attrs {
	var attrs ir.Attrs
	for _, a := range list {
		text := a.String()
		name, value, _ := strings.Cut(text, " ")
		switch {
		case strings.HasPrefix(text, "#"), strings.Contains(text, `\`):
			lose("the bridge cannot make the attribute %s", text)
		case strings.HasPrefix(text, `"`):
			name, value, _ = strings.Cut(text, `="`)
			value = strings.TrimSuffix(value, `"`)
		case strings.HasSuffix(text, ")"):
			name, value, _ = strings.Cut(text[:len(text)-1], "(")
		}
		attrs = attrs.With(name, value)
	}
	return attrs
}
