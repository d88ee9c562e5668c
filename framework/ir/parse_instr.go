package ir

import (
	"math"
	"slices"
)

// opcode returns the instruction that a keyword starts, or opInvalid.
func opcode(word string) Op {
	if word == "" {
		return opInvalid
	}
	for slot := opcodeSlot(word); ; slot++ {
		if entry := &opcodes[slot]; entry.word == word || entry.word == "" {
			return entry.op
		}
	}
}

func opcodeSlot(word string) uint8 {
	return word[0]*31 + word[len(word)/2]*7 + word[len(word)-1] + uint8(len(word))*67
}

// opcodes is a hash table with open addressing, as a map would be a twentieth of the time of parsing.
var opcodes = func() (table [256]struct {
	word string
	op   Op
}) {
	for op := Ret; op <= CleanupPad; op++ {
		slot := opcodeSlot(op.String())
		for table[slot].word != "" {
			slot++
		}
		table[slot].word, table[slot].op = op.String(), op
	}
	return table
}()

func flagNamed(word string) Flags {
	switch word {
	case "inbounds":
		return InBounds | NUSW
	case "nuw":
		return NUW
	case "nsw":
		return NSW
	case "fast":
		return FastMath
	case "ptr", "i8", "i16", "i32", "i64", "void", "noundef", "eq", "ne":
		return 0
	}
	if i := slices.Index(flagNames[:], word); i >= 0 {
		return 1 << i
	}
	return 0
}

// flags reads those that follow the keyword of op.
func (p *parser) flags(op Op) (flags Flags) {
	allowed := opInfo[op].flags &^ (Tail | MustTail | NoTail | Cleanup)
	if op == Load || op == Store {
		if p.eatWord("volatile") {
			return Volatile
		}
		return 0
	}
	for allowed != 0 && p.peek() >= 'a' {
		word := p.peekWord()
		flag := flagNamed(word)
		if flag == 0 || flag&^allowed != 0 || flag&flags == flag && flag&(NUW|NSW|FastMath|NUSW) == 0 ||
			op != GEP && flag&flags&(NUW|NSW) != 0 {
			break
		}
		p.skip(word)
		flags |= flag
	}
	if p.lowering && flags != 0 {
		return lowerFlags(op, flags, p.m.dialect.Release)
	}
	return flags
}

func (p *parser) predicate(op Op) Pred {
	first, names := EQ, predNames[EQ:]
	if op == FCmp {
		first, names = FFalse, predNames[:EQ]
	}
	word := p.peekWord()
	i := slices.Index(names, word)
	if i < 0 {
		p.expected("a predicate of " + op.String())
	}
	p.skip(word)
	return first + Pred(i)
}

// instruction reads one, up to its attachments. It returns nil for a call that is a record.
func (p *parser) instruction(start int) *Value {
	word, tail := p.peekWord(), Flags(0)
	op := opcode(word)
	if op == opInvalid {
		if tail = flagNamed(word) & (Tail | MustTail | NoTail); tail == 0 {
			p.expected("an instruction")
		}
		if p.skip(word); !p.atWord("call") {
			p.expected("'call'")
		}
		op, word = Call, "call"
	}
	p.skip(word)
	atomic := (op == Load || op == Store) && p.eatWord("atomic")
	v := p.f.arena.values.one()
	v.op, v.fn, v.pos, v.typ, v.flags = op, p.f, int32(start), Void, tail|p.flags(op)
	p.values = p.values[:0]
	switch {
	case op.IsCall():
		if !p.call(v) {
			return nil
		}
	case op.IsTerminator():
		p.terminator(v)
	case op >= Alloca && op <= AtomicRMW:
		p.memoryInstr(v, atomic)
	case op >= LandingPad:
		p.pad(v)
	default:
		p.computation(v)
	}
	v.id = p.f.numValues
	p.f.numValues++
	v.args = p.f.arena.operands.many(len(p.values))
	for i, arg := range p.values {
		v.args[i].value, v.args[i].user = arg, v
	}
	return v
}

// typedValues pushes n operands with commas between them.
func (p *parser) typedValues(n int) {
	for p.pushTypedValue(); n > 1; n-- {
		p.need(',')
		p.pushTypedValue()
	}
}

func (p *parser) computation(v *Value) {
	switch op := v.op; {
	case op == Phi:
		p.phi(v)
		return
	case op.IsBinary() || op == ICmp || op == FCmp:
		if !op.IsBinary() {
			v.pred = p.predicate(op)
		}
		t := p.typ()
		x := p.value(t)
		p.need(',')
		y := p.value(t)
		p.values = append(p.values, x, y)
	case op.IsCast():
		p.pushTypedValue()
		p.needWord("to")
		v.typ = p.typ()
		v.op = spelledCast(op, p.values[0].typ, v.typ)
	case op == VAArg:
		p.pushTypedValue()
		p.need(',')
		v.typ = p.typ()
	case op == ExtractValue || op == InsertValue:
		p.typedValues(operandCount(op))
		v.rare = p.indices()
	default:
		p.typedValues(operandCount(op))
	}
	p.inferType(v)
}

// indices reads those of an extractvalue or insertvalue.
func (p *parser) indices() *rare {
	var buffer [4]int
	indices := buffer[:0]
	for p.more() {
		indices = append(indices, int(p.number(math.MaxInt32)))
	}
	if len(indices) == 1 && indices[0] < len(pairIndices) {
		return &pairIndices[indices[0]]
	}
	return &rare{indices: append([]int(nil), indices...)}
}

// pairIndices are shared, as nearly all aggregates in registers are pairs.
var pairIndices = [...]rare{{indices: []int{0}}, {indices: []int{1}}}

func (p *parser) inferType(v *Value) {
	t, problem := resultType(v.op, v.typ, v.elem, v.extra().indices, p.values)
	if problem != "" {
		p.failAt(int(v.pos), "%s", problem)
	}
	v.typ = t
}

func (p *parser) phi(v *Value) {
	v.typ = p.typ()
	if last := p.block.last; last != nil && last.op != Phi {
		p.failAt(int(v.pos), "phis must come first in their block")
	}
	for more := p.peek() == '['; more; more = p.more() {
		p.need('[')
		input := p.value(v.typ)
		p.need(',')
		p.values, p.incoming = append(p.values, input), append(p.incoming, p.blockRef())
		p.need(']')
	}
}

func (p *parser) memoryInstr(v *Value, atomic bool) {
	switch v.op {
	case GEP:
		v.elem = p.typ()
		p.need(',')
		for p.pushTypedValue(); p.more(); {
			p.pushTypedValue()
		}
		p.inferType(v)
		return
	case Alloca:
		p.alloca(v)
		return
	case Fence:
		p.atomicity(v)
		return
	case Load:
		v.typ = p.typ()
		p.need(',')
		p.pushTypedValue()
	case Store:
		p.typedValues(2)
	case CmpXchg:
		p.typedValues(3)
		v.typ, atomic = StructType(p.values[1].typ, I1), true
	case AtomicRMW:
		if !slices.Contains(rmwOps, p.peekWord()) {
			p.expected("an atomic operation")
		}
		v.rare = &rare{rmw: p.word()}
		p.typedValues(2)
		v.typ, atomic = p.values[1].typ, true
	}
	if atomic {
		p.atomicity(v)
	}
	if p.more() {
		p.needWord("align")
		v.align = p.alignment()
	}
}

var rmwOps = []string{
	"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "uinc_wrap", "udec_wrap",
	"usub_cond", "usub_sat", "fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum", "fmaximumnum", "fminimumnum",
}

func (p *parser) atomicity(v *Value) {
	if v.rare == nil {
		v.rare = new(rare)
	}
	if p.eatWord("syncscope") {
		p.need('(')
		v.rare.scope = "syncscope(" + p.quoted() + ") "
		p.need(')')
	}
	if v.ordering = p.ordering(); v.op == CmpXchg {
		v.rare.failure = p.ordering()
	}
}

func (p *parser) ordering() Ordering {
	i := slices.Index(orderingNames[:], p.peekWord())
	if i <= 0 {
		p.expected("a memory ordering")
	}
	p.word()
	return Ordering(i)
}

func (p *parser) alloca(v *Value) {
	v.elem = p.typ()
	space, more := 0, p.more()
	if more && !p.atWord("align") && !p.atWord("addrspace") {
		p.pushTypedValue()
		more = p.more()
	}
	if more && p.eatWord("align") {
		v.align = p.alignment()
		more = p.more()
	}
	if more {
		if !p.atWord("addrspace") {
			p.expected("'align' or 'addrspace'")
		}
		space = p.addrSpace(0)
	}
	v.typ = p.m.pointerTo(v.elem, space)
}

// target reads "label %b" and adds an edge to b.
func (p *parser) target() {
	p.needWord("label")
	to, b := p.blockRef(), p.block
	b.succs = append(grown(&p.f.arena.succs, b.succs), succ{to: to})
}

func (p *parser) targets() {
	p.need('[')
	p.list(']', p.target)
}

// unwind reads where a pad unwinds to, and reports whether that is a block.
func (p *parser) unwind() bool {
	if p.needWord("unwind"); p.eatWord("to") {
		p.needWord("caller")
		return false
	}
	p.target()
	return true
}

func (p *parser) pushToken(keyword string) {
	p.needWord(keyword)
	token := p.value(tokenType)
	p.values = append(p.values, token)
}

func (p *parser) terminator(v *Value) {
	switch v.op {
	case Ret:
		if t := p.anyType(); t != Void {
			result := p.value(t)
			p.values = append(p.values, result)
		}
	case Br:
		if !p.atWord("label") {
			v.op = CondBr
			p.pushTypedValue()
			p.need(',')
			p.target()
			p.need(',')
		}
		p.target()
	case Switch:
		p.pushTypedValue()
		p.need(',')
		p.target()
		for p.need('['); !p.eat(']'); p.target() {
			p.pushTypedValue()
			p.need(',')
		}
	case IndirectBr:
		p.pushTypedValue()
		p.need(',')
		p.targets()
	case Resume:
		p.pushTypedValue()
	case CatchSwitch:
		p.pushToken("within")
		p.targets()
		if v.typ = tokenType; p.unwind() {
			v.rare = &rare{unwinds: true}
		}
	case CatchRet:
		p.pushToken("from")
		p.needWord("to")
		p.target()
	case CleanupRet:
		p.pushToken("from")
		p.unwind()
	}
}

func (p *parser) pad(v *Value) {
	if v.op != LandingPad {
		v.typ = tokenType
		p.pushToken("within")
		p.need('[')
		p.list(']', func() { p.pushArgument(p.typ()) })
		return
	}
	if v.typ = p.typ(); p.eatWord("cleanup") {
		v.flags = Cleanup
	}
	for word := p.peekWord(); word == "catch" || word == "filter"; word = p.peekWord() {
		start := p.pos
		p.skip(word)
		clause := p.typedConstant()
		if (clause.typ.kind == ArrayKind) != (word == "filter") {
			p.failAt(start, "a filter, and only a filter, takes an array")
		}
		p.values = append(p.values, clause)
	}
}
