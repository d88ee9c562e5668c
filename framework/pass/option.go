package pass

import (
	"fmt"
	"slices"
	"strconv"
)

// An OptionKind is the type of an option's value.
type OptionKind uint8

// The kinds of option.
const (
	BoolOption OptionKind = iota + 1
	IntOption
	StringOption
)

// An Option is a [Setting] of any type.
type Option interface {
	Name() string
	Doc() string
	Kind() OptionKind
	Default() string
	IsTunable() bool
	parse(text string) (any, error)
}

// A Setting is an option whose value is a T. Each step of a pipeline has its own value.
type Setting[T bool | int | string] struct {
	name, doc string
	kind      OptionKind
	initial   T
	read      func(string) (T, error)
	tunable   bool
}

// Bool declares an option that a -passes string sets with "name" or "no-name".
func Bool(name string, initial bool, doc string) *Setting[bool] {
	return &Setting[bool]{name: name, doc: doc, kind: BoolOption, initial: initial, read: func(text string) (bool, error) {
		b, err := strconv.ParseBool(text)
		if err != nil {
			return false, fmt.Errorf("%q is neither true nor false", text)
		}
		return b, nil
	}}
}

// Int declares an option that a -passes string sets with "name=N".
func Int(name string, initial int, doc string) *Setting[int] {
	return &Setting[int]{name: name, doc: doc, kind: IntOption, initial: initial, read: func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil {
			return 0, fmt.Errorf("%q is not a whole number", text)
		}
		return n, nil
	}}
}

// String declares an option that a -passes string sets with "name=TEXT". If
// choices are given, the text must be one of them.
func String(name, initial, doc string, choices ...string) *Setting[string] {
	return &Setting[string]{name: name, doc: doc, kind: StringOption, initial: initial, read: func(text string) (string, error) {
		if len(choices) > 0 && !slices.Contains(choices, text) {
			return "", fmt.Errorf("%q is not one of %q", text, choices)
		}
		return text, nil
	}}
}

// Tunable declares that every value of the option keeps the program's behaviour,
// and returns s. llpass tune changes only such options.
func (s *Setting[T]) Tunable() *Setting[T] {
	s.tunable = true
	return s
}

// IsTunable reports whether [Setting.Tunable] was called.
func (s *Setting[T]) IsTunable() bool { return s.tunable }

// Get returns the value in the step that is running. The pass must list s in its Options.
func (s *Setting[T]) Get(c *Context) T {
	if value, ok := c.run.step.values[s.name].(T); ok {
		return value
	}
	return s.initial
}

// Name returns what pipelines call the option.
func (s *Setting[T]) Name() string { return s.name }

// Doc says what the option does.
func (s *Setting[T]) Doc() string { return s.doc }

// Kind returns the type of the option's value.
func (s *Setting[T]) Kind() OptionKind { return s.kind }

// Default returns, as text, the value in a step that gives none.
func (s *Setting[T]) Default() string { return fmt.Sprint(s.initial) }

func (s *Setting[T]) parse(text string) (any, error) { return s.read(text) }
