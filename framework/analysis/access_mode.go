package analysis

import (
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// An accessMode is a set of the things that may be done to memory.
type accessMode uint8

const (
	modeRead accessMode = 1 << iota
	modeWrite
	modeAny = modeRead | modeWrite
)

// A footprint says what may be done to each kind of memory.
type footprint struct {
	args   accessMode // what the operands point to
	other  accessMode // all else that the module can reach
	errno  accessMode // which is the thread's own, but has an address
	hidden accessMode // what only calls can reach, such as the rounding mode
}

var anyMemory = footprint{modeAny, modeAny, modeAny, modeAny}

func (p footprint) all() accessMode { return p.args | p.other | p.errno | p.hidden }

func (p *footprint) limit(to footprint) {
	p.args &= to.args
	p.other &= to.other
	p.errno &= to.errno
	p.hidden &= to.hidden
}

func everywhere(mode accessMode) footprint { return footprint{mode, mode, mode, mode} }

// olderAttributes are what stood for the memory attribute before LLVM 16.
var olderAttributes = [...]struct {
	name    string
	allowed footprint
}{
	{"readnone", footprint{}},
	{"readonly", everywhere(modeRead)},
	{"writeonly", everywhere(modeWrite)},
	{"argmemonly", footprint{args: modeAny}},
	{"inaccessiblememonly", footprint{hidden: modeAny}},
	{"inaccessiblemem_or_argmemonly", footprint{args: modeAny, hidden: modeAny}},
}

// allowedBy returns what function attributes leave possible.
func allowedBy(attrs ir.Attrs) footprint {
	allowed := anyMemory
	if text, ok := attrs.Get("memory"); ok {
		allowed = parseFootprint(text)
	}
	for i := range olderAttributes {
		if older := &olderAttributes[i]; attrs.Has(older.name) {
			allowed.limit(older.allowed)
		}
	}
	return allowed
}

// parseFootprint reads the text of a memory attribute, such as "read, argmem: readwrite".
func parseFootprint(text string) footprint {
	if text == "argmem: readwrite" { // that of lifetime markers and memcpy, and most of what is asked
		return footprint{args: modeAny}
	}
	var p footprint
	for part := range strings.SplitSeq(text, ",") {
		place, word, named := strings.Cut(part, ":")
		if !named {
			p = everywhere(modeNamed(part))
			continue
		}
		switch place, mode := strings.TrimSpace(place), modeNamed(word); {
		case place == "argmem":
			p.args = mode
		case place == "errnomem":
			p.errno = mode
		case place == "inaccessiblemem", strings.HasPrefix(place, "target_mem"):
			p.hidden |= mode
		default:
			p.other |= mode
		}
	}
	return p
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

// argumentMode returns what a call may do through argument i, of all that it is allowed to through any.
func argumentMode(call *ir.Value, i int, allowed accessMode) accessMode {
	switch {
	case call.ArgHasAttr(i, "byval"):
		return modeRead // the call itself makes the copy
	case call.ArgHasAttr(i, "readnone"):
		return 0
	case call.ArgHasAttr(i, "readonly"):
		return allowed & modeRead
	case call.ArgHasAttr(i, "writeonly"):
		return allowed & modeWrite
	}
	return allowed
}
