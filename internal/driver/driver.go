// Package driver gives those who run passes the parts of ir and pass that a pass must not use.
package driver

import (
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/internal/driver/link"
)

var (
	// ParseContext reads a module without its bodies, as the host sends it to a plugin.
	ParseContext = link.ParseContext.(func(text []byte) (*ir.Module, error))

	// ParseFunc reads and verifies the body of one of a context's functions, as the
	// host sends it or [ir.Func.AppendText] prints it. The text must not change until
	// the function is released. Many calls may run at once.
	ParseFunc = link.ParseFunc.(func(context *ir.Module, unit []byte) (*ir.Func, error))

	// Release hands a function's memory to the next one that its module parses.
	// Neither it nor anything in it may be used afterwards.
	Release = link.Release.(func(*ir.Func))

	// Print is [ir.Module.Text] for a module that no pass will see again.
	Print = link.Print.(func(*ir.Module) ([]byte, error))

	// Reopen gives what [ir.Parse] would of the text that Print has just made of a module, with less work.
	Reopen = link.Reopen.(func(printed *ir.Module, text []byte) (*ir.Module, error))

	// RemarkLocation returns one more than the number of the !dbg node that a remark is about, or 0.
	RemarkLocation = link.RemarkLocation.(func(pass.Remark) uint32)
)
