package prove

import (
	"fmt"
	"regexp"

	"github.com/llpass/llpass/framework/ir"
)

// The names of the two functions in a file that holds a claim.
const (
	SourceName = "src"
	TargetName = "tgt"
)

// ReadClaim returns @src of a module, and @tgt under the same name in a copy of it.
func ReadClaim(name string, text []byte) (source, target *ir.Func, err error) {
	before, err := ir.Parse(name, text)
	if err != nil {
		return nil, nil, err
	}
	source, target = before.Func(SourceName), before.Func(TargetName)
	if source == nil || target == nil {
		return nil, nil, fmt.Errorf("%s must define @%s and @%s; to prove what passes do to it, give -passes or -pipeline", name, SourceName, TargetName)
	}
	if source.Type() != target.Type() {
		return nil, nil, fmt.Errorf("%s: @%s is a %s, but @%s is a %s", name, SourceName, source.Type(), TargetName, target.Type())
	}
	names := map[string]string{"@src": `@"replaced src"`, `@"src"`: `@"replaced src"`, "@tgt": "@src", `@"tgt"`: "@src"}
	tokens := regexp.MustCompile(`@?"[^"]*"|@[-\w$.]+|;.*`)
	after, err := ir.Parse(name, tokens.ReplaceAllFunc(text, func(token []byte) []byte {
		if renamed, ok := names[string(token)]; ok {
			return []byte(renamed)
		}
		return token
	}))
	if err != nil {
		return nil, nil, err
	}
	return source, after.Func(SourceName), nil
}
