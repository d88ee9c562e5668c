package analysis

import "github.com/llpass/llpass/framework/ir"

const (
	maxTypeDepth = 32 // also ends the walk over metadata that is a cycle
	maxScopes    = 64
)

// metadataSeparates reports whether the front end promises that x and y, which may be nil, do not overlap.
func (a Aliasing) metadataSeparates(x, y *ir.Value) bool {
	return x != nil && y != nil &&
		(a.typesSeparate(x.Meta("tbaa"), y.Meta("tbaa")) ||
			a.scopesSeparate(x.Meta("alias.scope"), y.Meta("noalias")) ||
			a.scopesSeparate(y.Meta("alias.scope"), x.Meta("noalias")))
}

// scopesSeparate reports whether, in some domain, all of one access's scopes are excluded by the other.
func (a Aliasing) scopesSeparate(scopes, excluded ir.Meta) bool {
	if scopes.Len() > maxScopes || excluded.Len() > maxScopes {
		return false
	}
	for i := range scopes.Len() {
		domain := scopes.At(i).At(1)
		covered := !domain.IsNil()
		for j := 0; covered && j < scopes.Len(); j++ {
			if scope := scopes.At(j); scope.At(1) == domain {
				covered = listsScope(excluded, scope) && a.scopeLasts(scope)
			}
		}
		if covered {
			return true
		}
	}
	return false
}

func listsScope(list, scope ir.Meta) bool {
	for i := range list.Len() {
		if list.At(i) == scope {
			return true
		}
	}
	return false
}

// scopeLasts reports whether the executions in question are in one instance of
// a scope. One that is declared in a loop, as after inlining, starts afresh in
// each iteration, and one that is not declared does not say when it starts.
func (a Aliasing) scopeLasts(scope ir.Meta) bool {
	if a.scopeDecls == nil {
		a.scopeDecls = map[ir.Meta][]*ir.Value{}
		for v := range a.f.Instrs() {
			if declared := v.DeclaredScopes().At(0); !declared.IsNil() {
				a.scopeDecls[declared] = append(a.scopeDecls[declared], v)
			}
		}
	}
	decls := a.scopeDecls[scope]
	return len(decls) == 1 && a.isFixed(decls[0]) || len(decls) == 0 && a.inSequence
}

// A typeTag is a !tbaa attachment: a scalar at an offset in an outer type.
type typeTag struct {
	outer, scalar ir.Meta
	offset        uint64
}

// readTypeTag reads the format that clang writes by default, where a type is a
// name followed by members and their offsets, and a scalar's one member is its parent.
func readTypeTag(m ir.Meta) (typeTag, bool) {
	offset, ok := metaNumber(m.At(2))
	tag := typeTag{m.At(0), m.At(1), offset}
	return tag, ok && tag.outer.Len() > 1 && tag.outer.At(0).Len() == 0
}

func metaNumber(m ir.Meta) (uint64, bool) {
	if c := m.Const(); c != nil {
		return c.Uint64()
	}
	return 0, false
}

// typesSeparate reports whether neither of two !tbaa tags can describe a part of what the other does.
func (a Aliasing) typesSeparate(x, y ir.Meta) bool {
	if x == y || x.IsNil() || y.IsNil() {
		return false
	}
	separate, known := a.separateTags[[2]ir.Meta{x, y}]
	if !known {
		if a.separateTags == nil {
			a.separateTags = map[[2]ir.Meta]bool{}
		}
		separate = tagsSeparate(x, y)
		a.separateTags[[2]ir.Meta{x, y}] = separate
	}
	return separate
}

func tagsSeparate(x, y ir.Meta) bool {
	tagX, okX := readTypeTag(x)
	tagY, okY := readTypeTag(y)
	if !okX || !okY {
		return false
	}
	rootX, reachesY := tagX.descendTo(tagY)
	rootY, reachesX := tagY.descendTo(tagX)
	return !reachesY && !reachesX && sameTypeNode(rootX, rootY, maxTypeDepth)
}

// descendTo follows t through its members, and then its scalar's parents, to the
// root. It reports whether the way may lead over what the other tag describes.
func (t typeTag) descendTo(other typeTag) (root ir.Meta, reaches bool) {
	node, offset := t.outer, t.offset
	for range maxTypeDepth {
		if sameTypeNode(node, other.outer, maxTypeDepth) && (offset == other.offset || node == t.scalar || other.outer == other.scalar) {
			break
		}
		if node.Len() < 2 {
			return node, false
		}
		member, start := node.At(1), uint64(0)
		for i := 1; i+1 < node.Len(); i += 2 {
			if at, _ := metaNumber(node.At(i + 1)); at <= offset {
				member, start = node.At(i), at
			}
		}
		node, offset = member, offset-start
	}
	return ir.Meta{}, true
}

// sameTypeNode compares by content, as LLVM merges equal nodes that the text numbers apart.
func sameTypeNode(x, y ir.Meta, depth int) bool {
	if x == y {
		return true
	}
	if x.Len() == 0 || x.Len() != y.Len() || depth == 0 {
		return false
	}
	for i := range x.Len() {
		if !sameTypeNode(x.At(i), y.At(i), depth-1) {
			return false
		}
	}
	return true
}
