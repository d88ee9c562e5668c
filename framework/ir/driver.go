package ir

import "github.com/llpass/llpass/internal/driver/link"

func init() {
	link.ParseContext = parseContext
	link.ParseFunc = (*Module).parseUnit
	link.Print = (*Module).text
	link.Reopen = (*Module).reopen
	link.Release = (*Func).release
}
