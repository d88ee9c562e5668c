package simplifycfg

import "github.com/llpass/llpass/framework/ir"

// simplifySwitch makes one rewrite of the Switch sw.
func (s *simplifier) simplifySwitch(sw *ir.Value) bool {
	return false
}
