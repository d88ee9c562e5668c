// Llpass-loopnest serves the pass loop-nest as a plugin of its own.
package main

import (
	"github.com/llpass/llpass/framework/plugin"
	"github.com/llpass/llpass/plugins/loopnest"
)

func main() { plugin.Serve(loopnest.Pass) }
