// Llpass-dfajt serves DFA jump threading as a standalone plugin.
package main

import (
	"github.com/llpass/llpass/framework/plugin"
	"github.com/llpass/llpass/plugins/dfajt"
)

func main() { plugin.Serve(dfajt.Pass) }
