package server

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"unsafe"

	"github.com/llpass/llpass/internal/driver"
	"github.com/llpass/llpass/internal/protocol/wire"
	"github.com/llpass/llpass/internal/source"
	"github.com/llpass/llpass/internal/tool/bundled"
)

// The frame of a batch is overwritten once it has been answered.
func TestContextKeepsNoTextOfAFunction(t *testing.T) {
	served, err := NewServer(bundled.Passes())
	if err != nil {
		t.Fatal(err)
	}
	start := &wire.Start{Remarks: true}
	for _, p := range bundled.Passes() {
		if p.Func != nil {
			start.Plan = append(start.Plan, &wire.Step{Pass: p.Name})
		}
	}
	ofPasses, _ := filepath.Glob("../../../plugins/*/testdata/*.ll")
	ofReader, _ := filepath.Glob("../../../framework/ir/testdata/*.ll")
	if len(ofPasses) == 0 || len(ofReader) == 0 {
		t.Fatal("no modules to read")
	}
	for _, path := range append(ofPasses, ofReader...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		module, err := source.Index(path, text)
		if err != nil {
			t.Fatal(err)
		}
		p, err := served.compile(start)
		if err != nil {
			t.Fatal(err)
		}
		p.context, p.contextErr = driver.ParseContext(bytes.Clone(module.Context(true)))
		var units []*wire.Unit
		for _, f := range module.Funcs {
			units = append(units, &wire.Unit{Text: f.Text})
		}
		newWorker(p, nil).answer(units)

		search := textSearch{text: text, seen: map[reflect.Value]bool{}}
		if way := search.find(reflect.ValueOf(p.context)); way != "" {
			t.Errorf("%s: the context refers to the text of a function through %s", path, way)
		}
	}
}

// A textSearch looks for a string that lies inside text.
type textSearch struct {
	text []byte
	seen map[reflect.Value]bool
}

// isScratch reports whether a field is reset before it is next read.
func isScratch(owner reflect.Type, field string) bool {
	return owner.Name() == "arena" || owner.Name() == "parser" && (field == "src" || field == "scope")
}

// find returns the fields that lead from v to such a string, or "".
func (s textSearch) find(v reflect.Value) string {
	switch v.Kind() {
	case reflect.String:
		offset := uintptr(v.UnsafePointer()) - uintptr(unsafe.Pointer(unsafe.SliceData(s.text)))
		if v.Len() > 0 && offset < uintptr(len(s.text)) {
			return " = " + v.String()
		}
	case reflect.Pointer:
		if !v.IsNil() && !s.seen[v.Elem()] {
			s.seen[v.Elem()] = true
			return s.find(v.Elem())
		}
	case reflect.Interface:
		return s.find(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			name := v.Type().Field(i).Name
			if isScratch(v.Type(), name) {
				continue
			}
			if way := s.find(v.Field(i)); way != "" {
				return "." + name + way
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			if way := s.find(v.Index(i)); way != "" {
				return way
			}
		}
	case reflect.Map:
		for key, elem := range v.Seq2() {
			if way := s.find(key) + s.find(elem); way != "" {
				return way
			}
		}
	}
	return ""
}
