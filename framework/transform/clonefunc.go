package transform

import (
	"errors"
	"fmt"

	"github.com/llpass/llpass/framework/ir"
)

// CloneFunc adds an internal copy of f to the module, with f's attributes and with debug
// information of its own. A name that is taken gets a number. It is for module passes.
//
// If args are given, the copy is specialised: for each args[i] that is not nil it lacks
// parameter i, uses that constant instead, and leaves out the code that then folds away.
func CloneFunc(f *ir.Func, name string, args ...*ir.Value) (*ir.Func, error) {
	if err := canClone(f, args); err != nil {
		return nil, fmt.Errorf("cannot clone @%s: %w", f.Name(), err)
	}
	f.Normalize()
	fixed := make([]*ir.Value, len(f.Params()))
	copy(fixed, args)
	var kept []*ir.Value
	var types []*ir.Type
	for i, param := range f.Params() {
		if fixed[i] == nil {
			kept = append(kept, param)
			types = append(types, param.Type())
		}
	}
	clone := f.Module().NewFunc(name, ir.FuncType(f.Type().Result(), types, f.Type().IsVariadic()))
	g := clone.Global()
	g.CopyProperties(f.Global())
	for i, param := range kept {
		fixed[param.Index()] = clone.Params()[i].SetName(param.Name())
		g.Address().SetArgAttrs(i, param.Attrs())
	}
	if len(kept) < len(fixed) {
		dropClaimsOnParams(g)
	}
	newBodyCopy(f, fixed, "").run(ir.AtEnd(clone.Entry()))
	clone.CopySubprogram(f)
	return clone, nil
}

func canClone(f *ir.Func, args []*ir.Value) error {
	if takesAddresses(f) {
		return errors.New("the address of one of its blocks is taken")
	}
	if len(args) > len(f.Params()) {
		return fmt.Errorf("it has %d parameters, not %d", len(f.Params()), len(args))
	}
	specialised := false
	for i, arg := range args {
		if arg == nil {
			continue
		}
		specialised = true
		param := f.Params()[i]
		if t := param.Type(); !arg.IsConst() || arg.Type() != t && (!t.IsPointer() || !arg.Type().IsPointer() || arg.Type().AddrSpace() != t.AddrSpace()) {
			return fmt.Errorf("%s is not a constant %s", arg, t)
		}
		if param.Attrs().Has("byval") || isPassedInPlace(param) {
			return fmt.Errorf("parameter %d is memory that the call provides", i+1)
		}
	}
	if !specialised {
		return nil
	}
	if f.Attrs().Has("naked") {
		return errors.New("it is naked, and finds its arguments by itself")
	}
	for v := range f.Instrs() {
		if v.Op() == ir.Call && v.Has(ir.MustTail) {
			return errors.New("a musttail call needs all its parameters")
		}
	}
	return nil
}

// isPassedInPlace reports whether a parameter is tied to how the call lays out its arguments.
func isPassedInPlace(param *ir.Value) bool {
	attrs := param.Attrs()
	return attrs.Has("inalloca") || attrs.Has("preallocated") || attrs.Has("swifterror")
}

// dropClaimsOnParams removes what a function says in terms of its parameters. Memory that was
// reached through one may now be reached through a global.
func dropClaimsOnParams(g *ir.Global) {
	attrs := g.Attrs().Without("allocsize", "allockind", "argmemonly", "inaccessiblemem_or_argmemonly")
	if effects, _ := attrs.Get("memory"); effects != "none" && effects != "read" {
		attrs = attrs.Without("memory")
	}
	g.SetAttrs(attrs)
	for _, kind := range [...]string{"type", "kcfi_type", "callback", "func_sanitize"} {
		g.SetMeta(kind, ir.Meta{})
	}
}
