package interp

import (
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// A Right is what may be done to some memory.
type Right uint8

// The rights, which combine.
const (
	MayRead Right = 1 << iota
	MayWrite

	allRights = MayRead | MayWrite
)

// A Reach is what attributes let a function do to each kind of memory.
type Reach struct {
	Args   Right // what its arguments point to
	Hidden Right // what the module cannot name
	Other  Right
}

// Any returns what may be done to some memory or other.
func (r Reach) Any() Right { return r.Args | r.Hidden | r.Other }

func (r Reach) within(limit Reach) Reach {
	return Reach{r.Args & limit.Args, r.Hidden & limit.Hidden, r.Other & limit.Other}
}

// ReachOf returns what some function attributes allow together, in any LLVM's spelling.
func ReachOf(sets ...ir.Attrs) Reach {
	reach := Reach{allRights, allRights, allRights}
	for _, attrs := range sets {
		for name, value := range attrs.All() {
			switch name {
			case "memory":
				reach = reach.within(parseReach(value))
			case "readnone":
				reach = Reach{}
			case "readonly":
				reach = reach.within(Reach{MayRead, MayRead, MayRead})
			case "writeonly":
				reach = reach.within(Reach{MayWrite, MayWrite, MayWrite})
			case "argmemonly":
				reach = reach.within(Reach{Args: allRights})
			case "inaccessiblememonly":
				reach = reach.within(Reach{Hidden: allRights})
			case "inaccessiblemem_or_argmemonly":
				reach = reach.within(Reach{Args: allRights, Hidden: allRights})
			}
		}
	}
	return reach
}

// parseReach reads the like of "read, argmem: readwrite".
func parseReach(text string) (reach Reach) {
	rights := map[string]Right{"read": MayRead, "write": MayWrite, "readwrite": allRights}
	for item := range strings.SplitSeq(text, ",") {
		place, word, hasPlace := strings.Cut(strings.TrimSpace(item), ":")
		right := rights[strings.TrimSpace(word)]
		switch {
		case !hasPlace: // the default, which comes first
			reach = Reach{rights[place], rights[place], rights[place]}
		case place == "argmem":
			reach.Args = right
		case place == "inaccessiblemem":
			reach.Hidden = right
		default:
			reach.Other |= right
		}
	}
	return reach
}

// CallAttrs returns the function attributes of a call and of its callee.
func CallAttrs(call *ir.Value) []ir.Attrs {
	return []ir.Attrs{call.Attrs(), call.CalleeAttrs()}
}

// ArgRight returns what the attributes of argument i let a callee do through it.
func ArgRight(call *ir.Value, i int) Right {
	right := allRights
	if call.ArgHasAttr(i, "byval") { // the other attributes speak of the copy
		return MayRead
	}
	if call.ArgHasAttr(i, "readonly") || call.ArgHasAttr(i, "readnone") {
		right &^= MayWrite
	}
	if call.ArgHasAttr(i, "writeonly") || call.ArgHasAttr(i, "readnone") {
		right &^= MayRead
	}
	return right
}

// MayKeep reports whether argument i may serve for accesses once the call has returned.
func MayKeep(call *ir.Value, i int) bool {
	sets := []ir.Attrs{call.ArgAttrs(i)}
	if g := call.CalledFunc(); g != nil {
		sets = append(sets, g.Address().ArgAttrs(i))
	}
	for _, attrs := range sets {
		captured, limited := attrs.Get("captures")
		if attrs.Has("nocapture") || attrs.Has("byval") || limited && !strings.Contains(captured, "provenance") {
			return false
		}
	}
	return true
}
