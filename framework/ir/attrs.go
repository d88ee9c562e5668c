package ir

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/llpass/llpass/internal/source"
)

// Attrs is an immutable set of attributes. The zero value is empty.
//
// The name of a string attribute includes its quotes: `"no-jump-tables"`. A value
// is what stands in the parentheses, after "align", or in the second string.
type Attrs struct{ set *attrSet }

type attrSet struct {
	names   uint64 // the nameBit of each item
	items   []attr
	text    string     // as it is printed, which may name a group
	key     string     // the items in a fixed order
	traits  attrTraits // of all the items together
	ranged  *Type      // of a range
	unknown bool
}

type attr struct {
	name, value string
	typ         *Type
	unchecked   bool // a pass has made it, and no module has accepted it yet
}

func (a attr) String() string {
	switch {
	case a.value == "":
		return a.name
	case a.name[0] == '"':
		return a.name + `="` + a.value + `"`
	case a.name == "align":
		return "align " + a.value
	}
	return a.name + "(" + a.value + ")"
}

// newAttrs makes a set of items, which it keeps. It spells them out unless text is given.
func newAttrs(items []attr, text string) Attrs {
	if len(items) == 0 && text == "" {
		return Attrs{}
	}
	set := &attrSet{items: items}
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = item.String()
		set.names |= nameBit(item.name)
		set.traits |= attrForm(item.name)
		if item.name == "range" {
			set.ranged = item.typ
		}
		set.unknown = set.unknown || item.name[0] != '"' && attrForm(item.name) == 0
	}
	set.text = cmp.Or(text, strings.Join(words, " "))
	slices.Sort(words)
	set.key = strings.Join(words, " ")
	return Attrs{set}
}

func (a Attrs) items() []attr {
	if a.set == nil {
		return nil
	}
	return a.set.items
}

// nameBit hashes a name to one bit. Most questions are about an attribute that is absent, and the bit settles those.
func nameBit(name string) uint64 {
	if name == "" {
		return 0
	}
	return 1 << ((uint(len(name))*5 + uint(name[len(name)-1])) % 64)
}

func (a Attrs) find(name string) *attr {
	if a.set == nil || a.set.names&nameBit(name) == 0 {
		return nil
	}
	for i := range a.set.items {
		if item := &a.set.items[i]; item.name == name {
			return item
		}
	}
	return nil
}

func (a Attrs) hasUnknown() bool { return a.set != nil && a.set.unknown }

// IsEmpty reports whether the set holds nothing.
func (a Attrs) IsEmpty() bool { return len(a.items()) == 0 }

// Has reports whether the set holds an attribute.
func (a Attrs) Has(name string) bool { return a.find(name) != nil }

// Get returns the value of an attribute, such as "argmem: read" for memory, and whether the set holds it.
func (a Attrs) Get(name string) (string, bool) {
	item := a.find(name)
	if item == nil {
		return "", false
	}
	return item.text(), true
}

func (a attr) text() string {
	if a.name[0] == '"' {
		return source.Unescape(a.value)
	}
	return a.value
}

// Uint64 returns the number that an attribute such as align or dereferenceable holds, or 0.
func (a Attrs) Uint64(name string) uint64 {
	text, ok := a.Get(name)
	if !ok {
		return 0
	}
	n, _ := strconv.ParseUint(text, 10, 64)
	return n
}

// Type returns the type that an attribute such as byval holds, or nil.
func (a Attrs) Type(name string) *Type {
	if item := a.find(name); item != nil {
		return item.typ
	}
	return nil
}

// All visits the names and values.
func (a Attrs) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, item := range a.items() {
			if !yield(item.name, item.text()) {
				return
			}
		}
	}
}

// With returns the set with an attribute added or replaced. The value may be "". One that
// is newer than a module is respelled or left out when it is set there.
func (a Attrs) With(name, value string) Attrs {
	if old, ok := a.Get(name); ok && old == value {
		return a
	}
	if strings.HasPrefix(name, `"`) {
		value = source.Escape(value)
	}
	return newAttrs(append(slices.Clone(a.Without(name).items()), attr{name: name, value: value, unchecked: true}), "")
}

// Without returns the set without the named attributes.
func (a Attrs) Without(names ...string) Attrs {
	if !slices.ContainsFunc(names, a.Has) {
		return a
	}
	return newAttrs(slices.DeleteFunc(slices.Clone(a.items()), func(item attr) bool {
		return slices.Contains(names, item.name)
	}), "")
}

// Equal reports whether two sets hold the same, however they are spelled.
func (a Attrs) Equal(b Attrs) bool {
	if a.IsEmpty() || b.IsEmpty() {
		return a.IsEmpty() && b.IsEmpty()
	}
	return a.set == b.set || a.set.key == b.set.key
}

// String returns the set as it is printed.
func (a Attrs) String() string {
	if a.set == nil {
		return ""
	}
	return a.set.text
}
