// Llpass-simplifycfg serves the simplifycfg pass as a plugin of its own.
package main

import (
	"github.com/llpass/llpass/framework/plugin"
	"github.com/llpass/llpass/plugins/simplifycfg"
)

func main() { plugin.Serve(simplifycfg.Pass) }
