// Package bundled lists the passes that the llpass binary serves.
package bundled

import (
	"github.com/llpass/llpass/framework/pass"
)

// Passes returns the bundled passes, in the order that llpass list shows them.
func Passes() []*pass.Pass {
	return []*pass.Pass{
		// One on each line.
	}
}
