package refine

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/source"
)

// A Call is a function and its arguments, in some surroundings.
type Call struct {
	// Func is the function's name. If it is "", the call is a run of the whole program.
	Func string
	Args []*ir.Value

	// Argv are the arguments of the whole program, its name first.
	Argv []string

	// Overlook is how many degrees less rigorous than interp.Strict the runs are.
	Overlook interp.Rigor

	// Seed picks what the functions and variables that the module only declares return and hold.
	Seed uint64

	// Facts overrule the seed.
	Facts []interp.Fact

	// Alone makes up the callees that the module defines, too: a function pass cannot rely on their bodies.
	Alone bool
}

// FirstSeedWithEffects is the lowest seed that lets declared functions use memory and throw.
const FirstSeedWithEffects = 1_000_000

const seedWords = " with seed "

// String spells the call as ParseCall reads it.
func (c Call) String() string {
	if c.Func == "" {
		return "the program"
	}
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		args[i] = arg.String()
	}
	text := "@" + source.Quote(c.Func) + "(" + strings.Join(args, ", ") + ")"
	if c.Seed != 0 {
		text += seedWords + strconv.FormatUint(c.Seed, 10)
	}
	return text + c.spellFacts()
}

// ParseCall reads a call such as "@f(i32 -1, ptr @table)", which " with seed 7" may
// follow, and then facts such as " where @next#2 returns i32 5; ptr @table holds i8 1".
func ParseCall(text string) (Call, error) {
	call, facts, _ := strings.Cut(strings.TrimSpace(text), factWords)
	call, digits, _ := strings.Cut(call, seedWords)
	seed, seedError := strconv.ParseUint(cmp.Or(digits, "0"), 10, 64)
	name, list, _ := strings.Cut(call, "(")
	name, named := strings.CutPrefix(name, "@")
	list, closed := strings.CutSuffix(list, ")")
	if !named || !closed || seedError != nil {
		return Call{}, fmt.Errorf("%q is not a call such as @f(i32 1)", text)
	}
	args, err := ParseConstants(list)
	if err != nil {
		return Call{}, fmt.Errorf("the arguments of %s: %w", text, err)
	}
	parsed := Call{Func: strings.Trim(name, `" `), Args: args, Seed: seed}
	err = parsed.parseFacts(facts)
	return parsed, err
}

// ParseConstants reads constants with their types, and commas between them.
// They belong to a module of their own, which declares the globals that they name.
func ParseConstants(list string) ([]*ir.Value, error) {
	items := splitList(list)
	constants := make([]*ir.Value, len(items))
	var text strings.Builder
	for i, item := range items {
		if constants[i] = plainInteger(item); constants[i] == nil {
			fmt.Fprintf(&text, "@\"constant %d\" = global %s\n", i, item)
		}
	}
	if text.Len() == 0 {
		return constants, nil
	}
	declared := map[string]bool{}
	for _, rest := range strings.Split(list, "@")[1:] {
		if name := rest[:strings.IndexAny(rest+" ", " ,)>}]")]; !declared[name] {
			declared[name] = true
			fmt.Fprintf(&text, "@%s = external global i8\n", name)
		}
	}
	m, err := ir.Parse("", []byte(text.String()))
	if parseError, ok := errors.AsType[*ir.Error](err); ok {
		return nil, errors.New(parseError.Msg)
	} else if err != nil {
		return nil, err
	}
	for i := range constants {
		if constants[i] == nil {
			constants[i] = m.Global("constant " + strconv.Itoa(i)).Init()
		}
	}
	return constants, nil
}

// plainInteger reads the like of "i32 -1" without the cost of a module, or returns nil.
func plainInteger(item string) *ir.Value {
	typ, digits, _ := strings.Cut(item, " ")
	width, err := strconv.ParseUint(strings.TrimPrefix(typ, "i"), 10, 16)
	if err != nil || width == 0 || typ[0] != 'i' {
		return nil
	}
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return nil
	}
	return ir.Int(ir.IntType(int(width)), n)
}

func splitList(list string) (items []string) {
	if strings.TrimSpace(list) == "" {
		return nil
	}
	depth, start := 0, 0
	for i, c := range list + "," {
		switch {
		case strings.ContainsRune("(<[{", c):
			depth++
		case strings.ContainsRune(")>]}", c):
			depth--
		case c == ',' && (depth == 0 || i == len(list)):
			items, start = append(items, strings.TrimSpace(list[start:i])), i+1
		}
	}
	return items
}
