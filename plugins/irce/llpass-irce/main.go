// Llpass-irce serves the irce pass as a plugin of its own.
package main

import (
	"github.com/llpass/llpass/framework/plugin"
	"github.com/llpass/llpass/plugins/irce"
)

func main() { plugin.Serve(irce.Pass) }
