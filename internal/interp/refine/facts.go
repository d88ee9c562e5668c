package refine

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/source"
)

const (
	factWords  = " where "
	aloneWords = "callees are made up"
)

func (c Call) spellFacts() string {
	var items []string
	if c.Alone {
		items = append(items, aloneWords)
	}
	for _, fact := range c.Facts {
		items = append(items, spellFact(fact))
	}
	if len(items) == 0 {
		return ""
	}
	return factWords + strings.Join(items, "; ")
}

func spellFact(f interp.Fact) string {
	if f.Callee == "" {
		return fmt.Sprintf("%s holds %s", f.Address, f.Value)
	}
	who := f.Callee
	if who != interp.AnyPointer {
		who = "@" + source.Quote(who)
	}
	if f.Nth != 0 {
		who += "#" + strconv.Itoa(f.Nth)
	}
	switch f.Deed {
	case interp.Stores:
		return fmt.Sprintf("%s stores %s, %s", who, f.Value, f.Address)
	case interp.Returns:
		return fmt.Sprintf("%s returns %s", who, f.Value)
	case interp.Throws:
		return who + " throws"
	}
	return who + " exits"
}

func (c *Call) parseFacts(text string) error {
	for item := range strings.SplitSeq(text, ";") {
		item = strings.TrimSpace(item)
		switch item {
		case "":
		case aloneWords:
			c.Alone = true
		default:
			fact, err := parseFact(item)
			if err != nil {
				return fmt.Errorf("the fact %q: %w", item, err)
			}
			c.Facts = append(c.Facts, fact)
		}
	}
	return nil
}

var deedPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:@"?(.+?)"?|(\*))(?:#(\d{1,9}))? (stores|returns|throws|exits)\b(.*)$`)
})

// deeds gives each verb its meaning, and the number of constants that follow it.
var deeds = map[string]struct {
	deed     interp.Deed
	operands int
}{"stores": {interp.Stores, 2}, "returns": {interp.Returns, 1}, "throws": {interp.Throws, 0}, "exits": {interp.Exits, 0}}

func parseFact(text string) (fact interp.Fact, err error) {
	var verb, list string
	if match := deedPattern().FindStringSubmatch(text); match != nil {
		fact.Callee = match[1] + match[2]
		fact.Nth, _ = strconv.Atoi(match[3]) // none means 0
		verb, list = match[4], match[5]
	} else if address, value, ok := strings.Cut(text, " holds "); ok {
		verb, list = "stores", value+", "+address
	}
	meaning, known := deeds[verb]
	operands, err := ParseConstants(list)
	if err != nil {
		return fact, err
	}
	if !known || len(operands) != meaning.operands || len(operands) == 2 && !operands[1].Type().IsPointer() {
		return fact, fmt.Errorf("want the like of %q or %q", "ptr @table holds i8 1", "@next#2 returns i32 5")
	}
	fact.Deed = meaning.deed
	operands = append(operands, nil, nil)
	fact.Value, fact.Address = operands[0], operands[1]
	return fact, nil
}
