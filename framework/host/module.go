package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/driver"
	"github.com/llpass/llpass/internal/source"
	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/sys/text"
)

// A module is indexed text, with the current text of each function.
type module struct {
	source *source.Module
	input  []byte
	funcs  []*function
	jobs   int

	// These are computed at most once.
	context, debugContext func() []byte
	parsed                func() (*ir.Module, error) // the context, for the host's own checks
	metadata              func() error

	contextChecked bool
	vouched        bool // a bundled module pass has verified all of it
	fromLLVM       bool // as in Request
}

// A function is a definition on its way through the steps.
type function struct {
	index   int
	name    string
	text    []byte
	version int // run.changes at its last change; 0 while text is the input's

	checked bool // the input's text has been verified
	optnone bool // known only once the host has parsed it

	// settled holds, by node.key, the version on which a step did nothing.
	settled map[string]int
	remarks []Remark
	printed transcript

	unsupported   string // why some reader could not take it
	unsupportedAt error  // the same with a position, when that reader was the host's
	warned        bool

	// A step on the whole module treats it as one function.
	whole bool
	next  *module // its new text, verified
}

func (f *function) String() string {
	if f.whole {
		return "the module"
	}
	return "function @" + text.Printable(f.name)
}

func inModuleOrder(a, b *function) int { return cmp.Compare(a.index, b.index) }

func newModule(name string, text []byte, jobs int, fromLLVM bool) (*module, error) {
	src, err := source.Index(name, text)
	if err != nil {
		return nil, err
	}
	m := &module{source: src, input: text, jobs: jobs, fromLLVM: fromLLVM, funcs: make([]*function, len(src.Funcs))}
	funcs := make([]function, len(src.Funcs))
	for i, f := range src.Funcs {
		funcs[i] = function{index: i, name: f.Name, text: f.Text}
		m.funcs[i] = &funcs[i]
	}
	m.context = sync.OnceValue(func() []byte { return src.Context(false) })
	m.debugContext = sync.OnceValue(func() []byte { return src.Context(true) })
	m.parsed = sync.OnceValues(func() (*ir.Module, error) { return driver.ParseContext(m.context()) })
	m.metadata = sync.OnceValue(src.CheckMetadata)
	if fromLLVM {
		m.metadata = func() error { return nil }
	}
	return m, nil
}

// prepare does what is likely to be needed, beside the start and the work of the plugins.
func (m *module) prepare() {
	go func() {
		m.context()
		_ = m.metadata()
	}()
}

// check verifies the parts of the input that nobody has verified yet. The
// error at the lowest offset wins.
func (m *module) check() error {
	todo := slices.DeleteFunc(slices.Clone(m.funcs), func(f *function) bool { return f.checked })
	if len(todo) == 0 && m.contextChecked {
		return m.metadata()
	}
	context, err := m.parsed()
	if e, ok := errors.AsType[*ir.Error](err); ok && e.Unsupported {
		m.keepAll(m.locate(err, func(offset int) int { return m.source.ContextOffset(false, offset) }))
		return m.metadata()
	}
	if err != nil {
		return earliest(m.locate(err, func(offset int) int { return m.source.ContextOffset(false, offset) }), m.metadata())
	}
	m.contextChecked = true
	err = m.each(len(todo), func(i int) error { return m.checkFunc(context, todo[i]) })
	return earliest(err, m.metadata())
}

// keepAll leaves every function as it is, with one warning, as all depend on something that cannot be read.
func (m *module) keepAll(cause error) {
	m.contextChecked = true
	for i, f := range m.funcs {
		f.checked, f.warned = true, i > 0
		f.unsupported, f.unsupportedAt = fmt.Sprintf("%v, and the whole module depends on that", cause), cause
	}
}

func (m *module) checkFunc(context *ir.Module, f *function) error {
	original := m.source.Funcs[f.index]
	parsed, err := driver.ParseFunc(context, original.Text)
	if err == nil {
		f.checked, f.optnone = true, parsed.Attrs().Has("optnone")
		driver.Release(parsed)
		return nil
	}
	located := m.locate(err, func(offset int) int { return original.Offset + offset })
	if e, ok := errors.AsType[*ir.Error](err); !ok || !e.Unsupported {
		return located
	}
	f.checked, f.unsupported, f.unsupportedAt = true, fmt.Sprintf("%v, in %v", located, f), located
	return nil
}

// locate moves the position of a parser's error into the module's own text.
func (m *module) locate(err error, place func(offset int) int) error {
	if e, ok := errors.AsType[*ir.Error](err); ok {
		located := m.source.ErrorAt(place(e.Offset), e.Msg)
		located.Unsupported = e.Unsupported
		return located
	}
	return err
}

func earliest(a, b error) error {
	x, okA := errors.AsType[*source.Error](a)
	y, okB := errors.AsType[*source.Error](b)
	if okA && okB && y.Offset < x.Offset {
		return b
	}
	return cmp.Or(a, b)
}

// checkResult verifies text, which a plugin gave as the new form of f.
func (m *module) checkResult(f *function, text []byte) error {
	if f.whole {
		next, err := newModule("result", text, m.jobs, false)
		if err == nil {
			next.prepare()
			err = next.check()
		}
		if err == nil {
			f.next = next
		}
		return err
	}
	context, err := m.parsed()
	if err != nil {
		return err
	}
	parsed, err := driver.ParseFunc(context, text)
	if err != nil {
		return err
	}
	defer driver.Release(parsed)
	if parsed.Name() != f.name {
		return fmt.Errorf("it defines @%s", parsed.Name())
	}
	return m.source.CheckUnit(text)
}

// reprint replaces the text of each unchanged function by what the printer makes of it.
func (m *module) reprint() error {
	context, _ := m.parsed() // check has reported any error, or kept every function
	return m.each(len(m.funcs), func(i int) error {
		f := m.funcs[i]
		if f.version > 0 || f.unsupportedAt != nil {
			return nil
		}
		parsed, err := driver.ParseFunc(context, f.text)
		if err != nil {
			return err
		}
		defer driver.Release(parsed)
		f.version = 1
		f.text, err = parsed.AppendText(make([]byte, 0, len(f.text)))
		return err
	})
}

func (m *module) commit() (source.Output, error) {
	units := make([][]byte, len(m.funcs))
	for i, f := range m.funcs {
		if f.version > 0 {
			units[i] = f.text
		}
	}
	return m.source.Commit(units)
}

// text returns the whole module as it is now.
func (m *module) text() ([]byte, error) {
	if !slices.ContainsFunc(m.funcs, func(f *function) bool { return f.version > 0 }) {
		return m.input, nil
	}
	output, err := m.commit()
	if err != nil {
		return nil, err
	}
	return output.Bytes(), nil
}

// each calls do for 0 to n-1 on the module's workers, and returns the error of the lowest that failed.
func (m *module) each(n int, do func(i int) error) error {
	return proc.Each(context.Background(), m.jobs, n, do)
}
