// Llpass-flatten serves the pass loop-flatten as a plugin of its own.
package main

import (
	"github.com/llpass/llpass/framework/plugin"
	"github.com/llpass/llpass/plugins/flatten"
)

func main() { plugin.Serve(flatten.Pass) }
