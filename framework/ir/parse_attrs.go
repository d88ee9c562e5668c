package ir

import (
	"math"
	"slices"
	"strings"
)

// An attrPlace is where attributes stand.
type attrPlace uint8

const (
	onParam attrPlace = iota
	onResult
	onFunc
	attrPlaces
)

// attrTraits says where an attribute may stand, what it takes and what it applies to.
type attrTraits uint16

const (
	forParam attrTraits = 1 << iota
	forResult
	forFunc
	takesNumber
	takesType
	takesText
	mayTakeText
	needsPointer
	needsInt
	needsFloat
	needsValue
	isImmediate

	forValue = forParam | forResult
)

// attrForm returns the traits of an attribute, or 0 for any other word.
func attrForm(name string) attrTraits {
	switch name {
	case "noundef":
		return forValue | needsValue
	case "nonnull", "noalias":
		return forValue | needsPointer
	case "align", "dereferenceable", "dereferenceable_or_null":
		return forValue | needsPointer | takesNumber
	case "zeroext", "signext":
		return forValue | needsInt
	case "inreg", "noext":
		return forValue
	case "range":
		return forValue | needsInt | takesText
	case "nofpclass":
		return forValue | needsFloat | takesText
	case "byval", "byref", "sret", "inalloca":
		return forParam | needsPointer | takesType
	case "elementtype":
		return forValue | needsPointer | takesType
	case "captures", "initializes":
		return forParam | needsPointer | takesText
	case "nocapture", "nest", "swifterror", "allocptr", "writable", "dead_on_unwind":
		return forParam | needsPointer
	case "dead_on_return":
		return forParam | needsPointer | mayTakeText
	case "returned", "swiftself", "swiftasync":
		return forParam
	case "immarg":
		return forParam | isImmediate
	case "allocalign":
		return forParam | needsInt
	case "readnone", "readonly", "writeonly":
		return forParam | forFunc | needsPointer
	case "nofree":
		return forParam | forFunc
	case "preallocated":
		return forParam | forFunc | needsPointer | takesType
	case "alignstack":
		return forValue | forFunc | takesNumber
	case "memory", "allockind", "allocsize", "vscale_range", "denormal_fpenv":
		return forFunc | takesText
	case "uwtable":
		return forFunc | mayTakeText
	case "alwaysinline", "argmemonly", "builtin", "cold", "convergent", "coro_elide_safe", "coro_only_destroy_when_complete",
		"disable_sanitizer_instrumentation", "fn_ret_thunk_extern", "hot", "hybrid_patchable", "inaccessiblememonly",
		"inaccessiblemem_or_argmemonly", "inlinehint", "jumptable", "minsize", "mustprogress", "naked", "nobuiltin", "nocallback",
		"nocf_check", "nocreateundeforpoison", "nodivergencesource", "noduplicate", "noimplicitfloat", "noinline", "nomerge",
		"nonlazybind", "noprofile", "norecurse", "noredzone", "noreturn", "nosanitize_bounds", "nosanitize_coverage", "nosync",
		"nounwind", "null_pointer_is_valid", "optdebug", "optforfuzzing", "optnone", "optsize", "presplitcoroutine",
		"returns_twice", "safestack", "sanitize_address", "sanitize_alloc_token", "sanitize_hwaddress", "sanitize_memory",
		"sanitize_memtag", "sanitize_numerical_stability", "sanitize_realtime", "sanitize_realtime_blocking", "sanitize_thread",
		"sanitize_type", "shadowcallstack", "skipprofile", "speculatable", "speculative_load_hardening", "ssp", "sspreq",
		"sspstrong", "strictfp", "willreturn", "flatten", "noipa", "nooutline":
		return forFunc
	}
	return 0
}

// attributes reads any attributes at pos. A module has few distinct lists, so it
// only finds the end of one, and looks the text up.
func (p *parser) attributes(place attrPlace) Attrs {
	if c := p.peek(); c < 'a' && c != '#' && c != '"' {
		return Attrs{}
	}
	start := p.pos
	if place == onParam {
		if attrs, ok := p.knownParamAttributes(); ok {
			return attrs
		}
	}
	for p.skipAttribute(place) {
	}
	if p.pos == start {
		return Attrs{}
	}
	text := p.since(start)
	attrs, ok := p.attrCache[place][text]
	if !ok {
		text = strings.Clone(text)
		end := p.pos
		var items []attr
		for p.pos = start; p.pos < end; {
			items = p.attribute(items, place, false)
		}
		if strings.ContainsAny(text, "\n;") {
			attrs = newAttrs(items, "")
		} else {
			attrs = newAttrs(items, text)
		}
		if p.lowering {
			attrs = p.lowerAttrs(attrs)
		}
		p.attrCache[place][text] = attrs
	}
	return attrs
}

// knownParamAttributes guesses that the list reaches to the next local name, as it mostly does.
func (p *parser) knownParamAttributes() (Attrs, bool) {
	const longest = 128
	ahead := p.src[p.pos:min(p.pos+longest, len(p.src))]
	name := strings.IndexByte(ahead, '%')
	if name < 1 || ahead[name-1] != ' ' {
		return Attrs{}, false
	}
	attrs, ok := p.attrCache[onParam][ahead[:name-1]]
	if ok {
		p.pos += name
	}
	return attrs, ok
}

func (p *parser) skipAttribute(place attrPlace) bool {
	switch c := p.peek(); {
	case c == '#' && place == onFunc && isDigit(p.at(p.pos+1)):
		p.digits(p.pos+1, math.MaxUint32)
	case c == '"':
		if p.quoted(); p.eat('=') {
			p.quoted()
		}
	case c >= 'a':
		word := p.peekWord()
		form := attrForm(word)
		if form == 0 && !p.isNewAttribute(word) || word == "align" && place == onFunc {
			return false
		}
		if p.skip(word); p.peek() == '(' && (form == 0 || form&(takesNumber|takesType|takesText|mayTakeText) != 0) {
			p.parenthesised()
		} else if word == "align" {
			p.number(math.MaxUint64)
		}
	default:
		return false
	}
	return true
}

// isNewAttribute reports whether an unknown word at pos may be an attribute of a newer LLVM.
func (p *parser) isNewAttribute(word string) bool {
	if !p.m.dialect.IsFuture() || word == "" || keywordType(word) != nil || opcode(word) != opInvalid || strings.HasPrefix(word, "f0x") {
		return false
	}
	if strings.HasSuffix(strings.TrimRight(p.src[:p.pos], " \t"), "\n") {
		return false
	}
	return !slices.Contains([]string{
		"true", "false", "null", "none", "undef", "poison", "zeroinitializer", "splat", "blockaddress", "dso_local_equivalent",
		"no_cfi", "ptrauth", "asm", "c", "target", "addrspace", "to", "section", "partition", "comdat", "gc", "prefix",
		"prologue", "personality", "prefalign",
	}, word)
}

// attribute reads one attribute, or a reference to a group, and adds it to items.
func (p *parser) attribute(items []attr, place attrPlace, inGroup bool) []attr {
	start := p.pos
	switch p.peek() {
	case '#':
		group := uint32(p.digits(start+1, math.MaxUint32))
		p.needReadNumber(start, "#", group)
		return append(items, p.m.attrGroups[group]...)
	case '"':
		item := attr{name: strings.Clone(p.quoted())}
		if p.eat('=') {
			item.value = strings.Clone(strings.Trim(p.quoted(), `"`))
		}
		return append(items, item)
	}
	item := attr{name: strings.Clone(p.word())}
	form := attrForm(item.name)
	switch {
	case form == 0 && (item.name == "" || !p.m.dialect.IsFuture()):
		p.pos = start
		p.expected("an attribute")
	case form != 0 && form&(1<<place) == 0 && (!inGroup || item.name != "align"):
		p.failAt(start, "%s is not an attribute of a %s", item.name, [...]string{"parameter", "result", "function"}[place])
	}
	switch inside := p.pos + 1; {
	case form&takesNumber != 0:
		bare := inGroup && p.eat('=') || item.name == "align" && p.peek() != '('
		if !bare {
			p.need('(')
		}
		inside = p.pos
		n := p.number(math.MaxUint64)
		if item.value = strings.Clone(p.since(inside)); n == 0 && item.name == "align" || item.name[0] == 'a' && n&(n-1) != 0 {
			p.failAt(inside, "an alignment must be a power of two")
		}
		if !bare {
			p.need(')')
		}
	case form&takesType != 0:
		p.need('(')
		item.typ = p.typ()
		item.value = item.typ.text
		p.need(')')
	case item.name == "range":
		p.need('(')
		item.typ = p.typ()
		p.constant(item.typ)
		p.need(',')
		p.constant(item.typ)
		item.value = strings.Clone(strings.TrimSpace(p.since(inside)))
		p.need(')')
	case form&takesText != 0 || p.peek() == '(' && (form == 0 || form&mayTakeText != 0):
		item.value = strings.Clone(strings.TrimSpace(p.parenthesised()))
	}
	return append(items, item)
}

// convention reads a calling convention, and returns "" for the default.
func (p *parser) convention() string {
	start, word := p.pos, p.peekWord()
	switch {
	case word == "ccc":
		p.skip(word)
		return ""
	case word == "fastcc":
		p.skip(word)
		return "fastcc"
	case word == "cc":
		p.skip(word)
		p.number(math.MaxUint32)
	case word == "riscv_vls_cc":
		if p.skip(word); p.peek() == '(' {
			p.parenthesised()
		}
	case isConvention(word):
		p.skip(word)
	default:
		return ""
	}
	return p.since(start)
}

func isConvention(word string) bool {
	if len(word) < 3 || strings.HasSuffix(word, "cc") || strings.HasPrefix(word, "cc") && isDigit(word[2]) {
		return len(word) >= 3
	}
	family, _, _ := strings.Cut(word, "_")
	switch family {
	case "amdgpu", "ptx", "spir", "aarch64", "cheriot":
		return true
	}
	return false
}
