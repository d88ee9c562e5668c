package interp

import (
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// flight is the state of exceptions and longjmps. Exceptions unwind in one phase, so
// cleanups run even if nothing catches in the end.
type flight struct {
	thrown  uint64     // the address of the exception that is unwinding
	jump    *jumpPoint // set instead while a longjmp is
	value   uint64     // what its setjmp is to return
	landing [2]cell    // the result of the landingpad that was just reached

	exceptions map[uint64]*exception
	caught     []*exception
	jumpPoints map[uint64]jumpPoint // by the address of the jmp_buf
}

// An exception is one that C++ threw. Those of mocks have no record, and match any clause.
type exception struct {
	address, typeInfo, destructor uint64
	handlers                      int
	rethrown                      bool
}

type jumpPoint struct {
	serial   uint64 // of the frame
	pc       int
	site     *callSite
	stackTop int
}

// intercept returns where a frame goes on after a call that did not return, or unwound.
func (m *machine) intercept(fr *frame, site *callSite) int {
	v := site.instr
	if jump := m.flight.jump; jump != nil {
		m.charge(fr.fn, countUpTo(v))
		if jump.serial != fr.serial {
			return unwound
		}
		m.charge(fr.fn, -countUpTo(jump.site.instr)) // the end of the block will charge these again
		m.popTo(jump.stackTop)
		fill(jump.site.result.of(fr.regs), cell{bits: m.flight.value})
		m.flight.jump = nil
		return jump.pc + 1
	}
	if v.Op().IsCall() && v.HasAttr("nounwind") {
		stop(Undefined, "an exception leaves a nounwind call")
	}
	lands := site.unwind != unwound && m.lands(v.UnwindDest().FirstNonPhi())
	if !lands && fr.fn.body.Attrs().Has("nounwind") {
		stop(Undefined, "an exception leaves a nounwind function")
	}
	if m.charge(fr.fn, countUpTo(v)); !lands {
		return unwound
	}
	return int(site.unwind)
}

// lands reports whether the exception stops at a pad, and sets the pad's result.
func (m *machine) lands(pad *ir.Value) bool {
	e := m.flight.exceptions[m.flight.thrown]
	if pad.Op() != ir.LandingPad {
		if e != nil {
			stop(Unsupported, "C++ exceptions that unwind to %s", pad.Op())
		}
		return true
	}
	m.flight.landing = [2]cell{{bits: m.flight.thrown}}
	for _, clause := range pad.Args() {
		cells := m.constant(clause)
		matches := false
		for _, info := range cells {
			matches = matches || e == nil || info.bits == 0 || m.derives(e.typeInfo, info.bits)
		}
		if isFilter := clause.Type().IsAggregate(); isFilter && !matches {
			m.flight.landing[1] = cell{bits: lowBits(32)}
			return true
		} else if !isFilter && matches {
			m.flight.landing[1] = m.typeID(cells[0].bits)
			return true
		}
	}
	return pad.Has(ir.Cleanup)
}

func (m *machine) typeID(info uint64) cell { return cell{bits: 1 + m.index(info)} }

// derives reports whether one C++ type is another, or has it as a base by single inheritance.
func (m *machine) derives(info, base uint64) bool {
	size := uint64(m.pointerSize())
	for steps := 0; info != base; steps++ {
		g := m.objectAt(info).global
		if g == nil || steps > maxDepth {
			return false
		}
		if g.isExternal() {
			parent := libraryBase(g.name)
			if parent == "" {
				return false
			}
			info = m.libraryTypeInfo(parent)
			continue
		}
		switch kind := m.objectAt(m.loadInt(info, int(size))).String(); {
		case strings.Contains(kind, "__vmi_class_type_info"):
			stop(Unsupported, "catching a class with several bases")
		case !strings.Contains(kind, "__si_class_type_info"):
			return false
		}
		info = m.loadInt(info+2*size, int(size))
	}
	return true
}

// resume throws the exception in a register on to the caller, as a call of a builtin.
func (c *compiler) resume(v *ir.Value, exception int32) {
	site := &callSite{instr: v, args: []int32{exception}, unwind: unwound}
	site.callee = &function{name: "resume", builtin: func(c *hostCall) cell { return c.throw(c.cell(0).bits) }}
	c.emit(instr{op: opCall, imm: uint64(len(c.fn.sites))})
	c.fn.sites = append(c.fn.sites, site)
}

// passOn compiles a catchswitch or a cleanupret. Only the exceptions of mocks get to
// those, and the seed says which types they are of.
func (c *compiler) passOn(v *ir.Value, cost uint64) {
	m, b := c.m, v.Block()
	for i := range b.NumSuccs() {
		pad := b.Succ(i).FirstNonPhi()
		if pad.Op() != ir.CatchPad {
			c.cross(b.Out(i), instr{op: opJump, imm: cost})
			return
		}
		typ, matches, yes, no := c.literal(cell{}), c.temp(1), c.newLabel(), c.newLabel()
		if pad.NumArgs() > 1 {
			typ = c.reg(pad.Arg(1))
		}
		c.do(func(r []cell) { r[matches] = boolCell(r[typ].bits == 0 || mix(m.options.MockSeed, r[typ].bits)%2 == 0) })
		c.emit(instr{op: opBranch, a: matches, b: yes, c: no})
		c.place(yes)
		c.cross(b.Out(i), instr{op: opJump, imm: cost})
		c.place(no)
	}
	c.resume(v, c.literal(cell{}))
}

func (c *hostCall) throw(address uint64) cell {
	c.flight.thrown, c.unwinds = address, true
	return cell{}
}

func unwindBuiltin(name string) builtin {
	switch name {
	case "setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp":
		return setjmp
	case "longjmp", "_longjmp", "siglongjmp", "__longjmp_chk":
		return longjmp
	}
	return cxxBuiltin(name)
}

func setjmp(c *hostCall) cell {
	if c.site == nil {
		stop(Undefined, "setjmp is called through a pointer")
	}
	if c.flight.jumpPoints == nil {
		c.flight.jumpPoints = map[uint64]jumpPoint{}
	}
	c.write(c.arg(0), 1)
	c.flight.jumpPoints[c.arg(0)] = jumpPoint{c.frame.serial, c.frame.pc, c.site, c.stackTop}
	return cell{}
}

func longjmp(c *hostCall) cell {
	point := c.flight.jumpPoints[c.arg(0)]
	for fr := c.frame; fr != nil; fr = fr.caller {
		if fr.serial == point.serial {
			c.flight.jump, c.flight.value, c.unwinds = &point, max(c.arg(1), 1), true
			return cell{}
		}
	}
	stop(Undefined, "a longjmp to a function that is not running")
	return cell{}
}
