// Package source holds an LLVM module as text. It finds the top-level entities in
// one scan, cuts out what plugins need, and splices their results back in.
//
// A context is the module with "{}" for each body and without the metadata that
// only debug nodes refer to. It opens with comments that give the dialect and
// list the blockaddress constants of the whole module.
//
// A unit is a function on its travels: its definition, then the globals,
// declarations and metadata that it brings to the module, then a comment for each
// block whose address is taken and whose label has changed:
//
//	;label %12 %9
//	;label %14 inttoptr (i32 1 to ptr)
//
// Within a unit, blockaddress constants keep the labels of the input.
package source

import (
	"bytes"
	"fmt"
	"sync"
	"unsafe"
)

// MaxSize is the size of the largest module, whose offsets must fit 32 bits.
const MaxSize = 1<<31 - 1<<20

// MaxDepth is how deep types, constants and metadata may nest.
const MaxDepth = 500

// FirstLocalNode is the lowest number that a plugin gives the metadata of a unit.
const FirstLocalNode = 4_000_000_000

// A Kind is a kind of top-level entity.
type Kind uint8

// The kinds of entity.
const (
	Unknown Kind = iota // text that starts no entity
	Define
	Declare
	Variable // or an alias or ifunc
	TypeDef
	Comdat
	AttrGroup
	NamedMeta
	Setting // target, source_filename, module asm
	Summary
	UseListOrder
	numberedMeta
)

// A Span is the text from Start up to End.
type Span struct{ Start, End int32 }

// An Entity is a top-level definition other than a numbered metadata node.
type Entity struct {
	Span
	Kind Kind
	Body int32  // the opening brace of a Define
	Name string // spelled as by Canonical, without the sigil
}

// A Func is the definition of a function.
type Func struct {
	Name   string // unquoted
	Text   []byte
	Offset int
}

// A BlockAddress is one occurrence of a blockaddress constant.
type BlockAddress struct {
	Span
	Func, Label string // spelled as by Canonical
}

// A Module is indexed text. It is safe for concurrent use.
type Module struct {
	File           string
	Text           string
	Entities       []Entity
	Funcs          []Func
	BlockAddresses []BlockAddress

	data    []byte
	nodes   nodeTable
	sawStar bool
	sawDbg  bool
	// sawUseListOrder says that a body ends in such a directive.
	sawUseListOrder bool

	dialect  func() Dialect
	contexts [2]func() *context
}

// Index scans text, which must not change afterwards. It finds few errors: the
// entities are checked by package ir, and metadata by [Module.CheckMetadata].
func Index(name string, text []byte) (*Module, error) { return index(name, text, true) }

// index notes which nodes are used only if asked, which for a unit is most of the work.
func index(name string, text []byte, noteUses bool) (*Module, error) {
	m := &Module{File: name, Text: asString(text), data: text}
	if len(text) > MaxSize {
		return nil, &Error{File: name, Line: 1, Col: 1, Msg: fmt.Sprintf("the module has %d bytes, and the limit is %d", len(text), MaxSize)}
	}
	var err *Error
	if !noteUses || !m.scanInParts(partCount(len(text))) {
		err = m.scan(noteUses, false)
	}
	if m.producerRelease() > NewestRelease {
		m = &Module{File: name, Text: m.Text, data: text}
		err = m.scan(noteUses, true)
	}
	if err != nil {
		return nil, err
	}
	m.dialect = sync.OnceValue(m.findDialect)
	m.contexts[0] = sync.OnceValue(func() *context { return m.buildContext(false) })
	m.contexts[1] = sync.OnceValue(func() *context { return m.buildContext(true) })
	return m, nil
}

func asString(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// AsBytes returns a name without a copy. Do not modify it.
func AsBytes(name string) []byte { return unsafe.Slice(unsafe.StringData(name), len(name)) }

// At returns the text of a span.
func (m *Module) At(s Span) string { return m.Text[s.Start:s.End] }

// IsBareFunc reports whether a unit is a definition with nothing after it.
func IsBareFunc(unit []byte) bool {
	return bytes.HasPrefix(unit, []byte("define ")) && bytes.HasSuffix(bytes.TrimRight(unit, "\r\n"), []byte("\n}"))
}
