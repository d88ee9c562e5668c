package source

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/llpass/llpass/internal/sys/mapped"
)

// Output is a module as pieces of the input and of results.
type Output struct{ pieces [][]byte }

// Bytes joins the pieces.
func (o Output) Bytes() []byte { return bytes.Join(o.pieces, nil) }

// WriteTo writes the module to w.
func (o Output) WriteTo(w io.Writer) (n int64, err error) {
	const direct = 32 << 10 // a piece this long is not worth copying
	buffered := bufio.NewWriterSize(w, 8*direct)
	for _, piece := range o.pieces {
		target := io.Writer(buffered)
		if len(piece) >= direct {
			if err := buffered.Flush(); err != nil {
				return n, err
			}
			target = w
		}
		written, err := target.Write(piece)
		if n += int64(written); err != nil {
			return n, err
		}
	}
	return n, buffered.Flush()
}

type edit struct {
	Span
	text []byte
}

// A commit gathers the edits that turn a module into its output.
type commit struct {
	*Module
	edits     []edit
	labels    map[[2]string]string // function and old label to what now stands for the address
	names     map[string]bool      // of globals, once a unit has brought one
	shared    map[string]provision
	suffixes  map[string]int
	nodeIDs   map[string]uint32 // new nodes by their text
	nextNode  uint32
	variables []byte
	functions []byte
	metadata  []byte
}

// Commit returns the module with units[i] in place of Funcs[i] where that is not
// nil. What units bring gets its final name here, in module order.
func (m *Module) Commit(units [][]byte) (Output, error) {
	c := &commit{Module: m, labels: map[[2]string]string{}, nodeIDs: map[string]uint32{}, suffixes: map[string]int{}, nextNode: m.nodes.next}
	indexed, err := c.survey(units)
	if err != nil {
		return Output{}, err
	}
	mapped.Shed(m.data) // the survey has looked all over it for names
	for i, unit := range units {
		if unit == nil {
			continue
		}
		text := bytes.TrimRight(unit, "\r\n")
		if indexed[i] != nil {
			text, err = c.settle(indexed[i])
			if err != nil {
				return Output{}, fmt.Errorf("result %d: %w", i, err)
			}
		}
		f := m.Funcs[i]
		c.edits = append(c.edits, edit{Span{int32(f.Offset), int32(f.Offset + len(f.Text))}, text})
	}
	if len(c.edits) > 0 {
		c.insertAdditions()
		c.relabel()
		c.dropUseListOrders()
	}
	return c.splice(), nil
}

func (c *commit) insertAdditions() {
	end := int32(len(c.Text))
	afterVariables, afterFunctions := int32(-1), end
	for _, e := range c.Entities {
		switch e.Kind {
		case Variable:
			afterVariables = e.End
		case Define, Declare:
			afterFunctions = e.End
		}
	}
	if afterVariables < 0 && len(c.variables) > 0 {
		afterVariables, c.variables = afterFunctions, append([]byte("\n"), c.variables...)
	}
	if len(c.metadata) > 0 && !strings.HasSuffix(c.Text, "\n") {
		c.metadata = append([]byte("\n"), c.metadata...)
	}
	for _, addition := range []edit{
		{Span{afterVariables, afterVariables}, c.variables},
		{Span{afterFunctions, afterFunctions}, c.functions},
		{Span{end, end}, c.metadata},
	} {
		if len(addition.text) > 0 {
			c.edits = append(c.edits, addition)
		}
	}
}

// relabel points blockaddress constants, old and new, at the labels that their blocks have now.
func (c *commit) relabel() {
	if len(c.labels) == 0 {
		return
	}
	patches := func(m *Module) (edits []edit) {
		for _, address := range m.BlockAddresses {
			if text, ok := c.labels[[2]string{address.Func, address.Label}]; ok {
				edits = append(edits, edit{address.Span, []byte(text)})
			}
		}
		return edits
	}
	for i, e := range c.edits {
		if bytes.Contains(e.text, []byte("blockaddress")) {
			if inner, err := Index("", e.text); err == nil {
				c.edits[i].text = (&commit{Module: inner, edits: patches(inner)}).splice().Bytes()
			}
		}
	}
	c.edits = append(c.edits, patches(c.Module)...)
}

// dropUseListOrders removes the directives about globals and constants, as LLVM
// refuses one that does not fit the number of uses.
func (c *commit) dropUseListOrders() {
	for _, e := range c.Entities {
		if e.Kind == UseListOrder {
			c.edits = append(c.edits, edit{Span: e.Span})
		}
		if e.Kind != Define || !c.sawUseListOrder {
			continue
		}
		for line, ok := c.lastUseListOrder(e.Body, e.End-1); ok; line, ok = c.lastUseListOrder(e.Body, line.Start) {
			if !ordersLocalValue(strings.TrimSpace(c.At(line))) {
				c.edits = append(c.edits, edit{Span: line})
			}
		}
	}
}

// lastUseListOrder returns the last line of a body, up to end, if that is such a
// directive. Those of a function come last, one to a line.
func (m *Module) lastUseListOrder(body, end int32) (Span, bool) {
	text := strings.TrimRight(m.Text[body:end], " \t\r\n")
	line := Span{body + int32(strings.LastIndexByte(text, '\n')) + 1, body + int32(len(text))}
	return line, strings.HasPrefix(strings.TrimSpace(m.At(line)), "uselistorder ")
}

// ordersLocalValue reports whether a directive is about a value whose name starts with '%'.
func ordersLocalValue(directive string) bool {
	value := strings.TrimRight(directive[:strings.LastIndexByte(directive, '{')+1], "{, ")
	if quoted, ok := strings.CutSuffix(value, `"`); ok {
		return strings.HasSuffix(quoted[:max(strings.LastIndexByte(quoted, '"'), 0)], "%")
	}
	return strings.HasPrefix(value[strings.LastIndexByte(value, ' ')+1:], "%")
}

// splice applies the edits. One that lies inside another is dropped.
func (c *commit) splice() Output {
	slices.SortStableFunc(c.edits, func(a, b edit) int {
		if a.Start != b.Start {
			return int(a.Start - b.Start)
		}
		return int(min(a.End-a.Start, 1) - min(b.End-b.Start, 1)) // insertions first
	})
	pieces, done := make([][]byte, 0, 2*len(c.edits)+1), int32(0)
	for _, e := range c.edits {
		if e.Start >= done {
			pieces, done = append(pieces, c.data[done:e.Start], e.text), e.End
		}
	}
	return Output{append(pieces, c.data[done:])}
}

// freshName returns a spelling of name that no global has, and takes it.
func (c *commit) freshName(name string) string {
	fresh := name
	for c.names[fresh] {
		c.suffixes[name]++
		fresh = Quote(Unquote(name) + "." + strconv.Itoa(c.suffixes[name]))
	}
	c.names[fresh] = true
	return fresh
}
