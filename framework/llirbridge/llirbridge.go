// Package llirbridge joins llpass to github.com/llir/llvm, in both directions.
//
// [Optimize] takes a module that a Go front end has built with llir, and
// returns it optimised. [Func] turns a pass that is written against llir's
// types into one that llpass can run, on the IR of any LLVM that llpass reads.
//
// llir describes LLVM 14. A function that it cannot hold without loss is left
// as it was, with a reason.
package llirbridge

import (
	"errors"
	"fmt"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
)

// Func returns a [pass.Pass.Func] that shows each function to run as llir's
// types, and then makes the changes that run made to them.
//
// Every pointer is an i8*, whatever it points to: see [NewStore]. Other globals
// are declarations, and every value has a name. Metadata, debug information and
// flags newer than LLVM 14 are not shown. Instructions that run leaves alone keep
// them, and those that it moves or changes lose all but their source position.
//
// The pass may add, remove and change blocks and instructions, call functions that
// it declares with llir.NewFunc, and use variables that it makes with
// llir.NewGlobalDef. It cannot make atomic instructions, invokes, landing pads or
// metadata, nor change a function's header or a global. If it does, or if llir cannot
// hold the function, the function stays as it was and a missed remark says why.
func Func(run func(c *Context, f *llir.Func) error) func(*pass.Context, *ir.Func) error {
	return func(c *pass.Context, f *ir.Func) error {
		m := newMirror(f)
		err := catchLoss(m.show)
		if err == nil {
			err = run(&Context{c, m}, m.shown)
		}
		if err == nil {
			f.Try(func() bool {
				if err = catchLoss(m.apply); err == nil && f.Changed() {
					err = f.Verify()
				}
				return err == nil
			})
		}
		if lost, ok := errors.AsType[*loss](err); ok {
			c.Named("Skipped").Missed(nil, "skipped: %v", lost)
			c.Count("functions skipped by the llir bridge", 1)
			return nil
		}
		return err
	}
}

// A Context is a [pass.Context] for a pass that is written with llir.
type Context struct {
	*pass.Context
	mirror *mirror
}

// Origin returns the instruction that an llir instruction or terminator stands
// for, as remarks take it. It is nil for one that the pass has made.
func (c *Context) Origin(inst llir.LLStringer) *ir.Value {
	if shown := c.mirror.instrs[inst]; shown != nil {
		return shown.origin
	}
	return nil
}

// ReplaceUses makes every instruction of the function that uses old use
// replacement, other than replacement itself. Unlike a loop over llir's Operands,
// it finds arguments that have attributes and the inputs of operand bundles, and
// keeps debug information. Each call visits the whole function.
func (c *Context) ReplaceUses(old, replacement value.Value) {
	c.mirror.replaced[old] = replacement
	for _, b := range c.mirror.shown.Blocks {
		for _, inst := range instructionsOf(b) {
			if v, ok := inst.(value.Value); ok && v == replacement {
				continue
			}
			for _, operand := range operandsOf(inst) {
				if *operand == old {
					*operand = replacement
				}
			}
		}
	}
}

// NewStore is llir.NewStore without its demand that dst point to the type of src.
func NewStore(src, dst value.Value) *llir.InstStore { return &llir.InstStore{Src: src, Dst: dst} }

// A loss is the reason why a function cannot cross the bridge.
type loss struct{ error }

// A mistake is something wrong in the function that a pass has left.
type mistake struct{ error }

// lose and reject end a conversion, however deep in a type or a constant it is.
func lose(format string, args ...any)   { panic(&loss{fmt.Errorf(format, args...)}) }
func reject(format string, args ...any) { panic(&mistake{fmt.Errorf(format, args...)}) }

// catchLoss returns the error with which convert called lose or reject, if it did.
func catchLoss(convert func()) (err error) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case *loss:
			err = reason
		case *mistake:
			err = reason
		default:
			panic(reason)
		}
	}()
	convert()
	return nil
}
