package ir

// An Analysis computes a fact about a function, and remembers it until the function changes.
//
//	var loops = &ir.Analysis[*Forest]{CFGOnly: true, Compute: findLoops}
//
//	forest := loops.Of(f)
//
// A result describes f as it was. Asking again after each of many changes takes
// quadratic time: plan the changes first, then make them.
type Analysis[T any] struct {
	// Compute works the fact out. It must not change the function.
	Compute func(*Func) T

	// CFGOnly says that the fact depends on nothing but blocks and edges.
	CFGOnly bool
}

type cached struct {
	analysis any
	version  uint64
	result   any
}

// Of returns the fact for f as it is now.
func (a *Analysis[T]) Of(f *Func) T {
	version := f.version
	if a.CFGOnly {
		version = f.cfgVersion
	}
	for _, c := range f.caches {
		if c.analysis == a && c.version == version {
			result, _ := c.result.(T) // a nil interface holds no T
			return result
		}
	}
	result := a.Compute(f)
	for i, c := range f.caches {
		if c.analysis == a {
			f.caches[i] = cached{a, version, result}
			return result
		}
	}
	f.caches = append(f.caches, cached{a, version, result})
	return result
}
