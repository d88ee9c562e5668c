package analysis

import (
	"iter"
	"strings"
)

// An accessMode is a set of the things that may be done to memory.
type accessMode uint8

const (
	modeRead accessMode = 1 << iota
	modeWrite
	modeAny = modeRead | modeWrite
)

// memoryParts visits the places in the text of a memory attribute, such as
// "read, argmem: readwrite". The place is "" for the part that names none.
func memoryParts(text string) iter.Seq2[string, accessMode] {
	return func(yield func(string, accessMode) bool) {
		for rest, more := text, true; more; {
			var part string
			part, rest, more = strings.Cut(rest, ",")
			place, word, named := strings.Cut(part, ":")
			if !named {
				place, word = "", part
			}
			if !yield(strings.TrimSpace(place), modeNamed(word)) {
				return
			}
		}
	}
}

func modeNamed(word string) accessMode {
	switch strings.TrimSpace(word) {
	case "none":
		return 0
	case "read":
		return modeRead
	case "write":
		return modeWrite
	}
	return modeAny
}
