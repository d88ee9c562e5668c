package ir

import "github.com/llpass/llpass/internal/driver/link"

func init() {
	link.ParseContext = parseContext
	link.ParseFunc = (*Module).parseUnit
	link.Release = (*Func).release
}
