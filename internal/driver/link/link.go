// Package link is where public packages leave what they keep from pass authors,
// for package driver. It can name none of their types, as they import it.
package link

import "io/fs"

// Each is set when its package is initialised.
var (
	ParseContext   any // by ir
	ParseFunc      any // by ir
	Release        any // by ir
	Print          any // by ir
	Reopen         any // by ir
	RemarkLocation any // by pass

	// Sources holds the Go files that plugins are built from, laid out as in
	// this module, for llpass new to copy. The root package sets it.
	Sources fs.FS
)
