// Llpass-da serves print<da> as a plugin of its own.
package main

import (
	"github.com/llpass/llpass/framework/plugin"
	"github.com/llpass/llpass/plugins/da"
)

func main() { plugin.Serve(da.Pass) }
