package interp

import (
	"strconv"
	"strings"
)

// Of C++'s library there is only what throwing and catching need, standard exceptions included.
// One of those is a pointer to its virtual table, and a pointer to its message.

func cxxBuiltin(name string) builtin {
	switch name {
	case "__cxa_allocate_exception":
		return malloc
	case "__cxa_free_exception":
		return free
	case "__cxa_throw":
		return func(c *hostCall) cell {
			return c.throwNew(exception{address: c.arg(0), typeInfo: c.arg(1), destructor: c.arg(2)})
		}
	case "__cxa_get_exception_ptr":
		return func(c *hostCall) cell { return c.cell(0) }
	case "__cxa_begin_catch":
		return beginCatch
	case "__cxa_end_catch":
		return endCatch
	case "__cxa_rethrow":
		return func(c *hostCall) cell {
			e := c.innermostCaught()
			e.rethrown = true
			return c.throw(e.address)
		}
	case whatName, "_ZNKSt13runtime_error4whatEv":
		return func(c *hostCall) cell { return integer(c.loadInt(c.arg(0)+uint64(c.pointerSize()), c.pointerSize())) }
	}
	if !strings.HasPrefix(name, "_Z") {
		return nil
	}
	for _, class := range libraryExceptions {
		if b := exceptionBuiltin(name, class.name); b != nil {
			return b
		}
	}
	return nil
}

var libraryExceptions = [...]struct{ name, base string }{
	{"exception", ""}, {"logic_error", "exception"}, {"runtime_error", "exception"}, {"bad_alloc", "exception"},
	{"out_of_range", "logic_error"}, {"length_error", "logic_error"}, {"invalid_argument", "logic_error"}, {"domain_error", "logic_error"},
	{"range_error", "runtime_error"}, {"overflow_error", "runtime_error"}, {"underflow_error", "runtime_error"},
}

const (
	whatName    = "_ZNKSt11logic_error4whatEv"
	virtualName = "libc.exception.vtable"
	whatSlot    = 2 // after two destructors
)

func mangled(name string) string { return "St" + strconv.Itoa(len(name)) + name }

// libraryBase returns the base class of the type that a declared type_info describes, or "".
func libraryBase(typeInfo string) string {
	for _, class := range libraryExceptions {
		if typeInfo == "_ZTI"+mangled(class.name) {
			return class.base
		}
	}
	if len(typeInfo) > len("_ZTIPKc") { // not a fundamental type, or a pointer to one
		stop(Unsupported, "the bases of @%s are not known", typeInfo)
	}
	return ""
}

func (m *machine) libraryTypeInfo(class string) uint64 {
	if g := m.module.Global("_ZTI" + mangled(class)); g != nil {
		return m.addressOf(g).bits
	}
	return m.external("_ZTI" + mangled(class)).base
}

// exceptionBuiltin returns the function of a standard exception that has the given name, or nil.
func exceptionBuiltin(name, class string) builtin {
	throw := func(c *hostCall, message string) cell {
		address := c.allocate(uint64(2 * c.pointerSize())).base
		c.constructException(address, message)
		return c.throwNew(exception{address: address, typeInfo: c.libraryTypeInfo(class)})
	}
	switch member := "_ZN" + mangled(class); name {
	case member + "C1EPKc", member + "C2EPKc":
		return func(c *hostCall) cell { return c.constructException(c.arg(0), c.string(1)) }
	case member + "D1Ev", member + "D2Ev":
		return returning(0)
	case "_Z" + mangled("__throw_"+class) + "v":
		return func(c *hostCall) cell { return throw(c, "std::"+class) }
	case "_Z" + mangled("__throw_"+class) + "PKc":
		return func(c *hostCall) cell { return throw(c, c.string(0)) }
	case "_Z" + mangled("__throw_"+class+"_fmt") + "PKcz":
		return func(c *hostCall) cell { return throw(c, string(c.printf(c.string(0), c.variadic(1)))) }
	}
	return nil
}

func (m *machine) constructException(address uint64, message string) cell {
	size, what := m.pointerSize(), m.globals[whatName]
	if what == nil {
		what = m.newGlobal(whatName, 0)
		what.global.function = &function{name: whatName, builtin: cxxBuiltin(whatName)}
	}
	table := m.external(virtualName).base
	m.storeInt(table+uint64(whatSlot*size), size, what.base)
	m.storeInt(address, size, table)
	m.storeInt(address+uint64(size), size, m.newString(message))
	return cell{}
}

func (c *hostCall) throwNew(e exception) cell {
	if c.flight.exceptions == nil {
		c.flight.exceptions = map[uint64]*exception{}
	}
	c.flight.exceptions[e.address] = &e
	return c.throw(e.address)
}

func beginCatch(c *hostCall) cell {
	e := c.flight.exceptions[c.cell(0).bits]
	if e == nil {
		e = &exception{address: c.cell(0).bits}
	}
	e.handlers, e.rethrown = e.handlers+1, false
	c.flight.caught = append(c.flight.caught, e)
	if strings.HasPrefix(c.objectAt(e.typeInfo).String(), "@_ZTIP") { // a pointer is caught by value
		return integer(c.loadInt(e.address, c.pointerSize()))
	}
	return c.cell(0)
}

func (c *hostCall) innermostCaught() *exception {
	if len(c.flight.caught) == 0 {
		stop(Aborted, "@%s is called outside a handler", c.name)
	}
	return c.flight.caught[len(c.flight.caught)-1]
}

func endCatch(c *hostCall) cell {
	e := c.innermostCaught()
	c.flight.caught = c.flight.caught[:len(c.flight.caught)-1]
	if e.handlers--; e.handlers == 0 && !e.rethrown && e.typeInfo != 0 {
		if unwinding := c.flight.thrown; e.destructor != 0 {
			c.callBack(c.functionAt(integer(e.destructor)), integer(e.address))
			c.flight.thrown = unwinding
		}
		delete(c.flight.exceptions, e.address)
		c.free(e.address)
	}
	return cell{}
}
