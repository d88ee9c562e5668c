package analysis

import "github.com/llpass/llpass/framework/ir"

// SplitLogic takes the i1 v apart if it is x && y or x || y, for which op is And or Or.
// It may be spelled as a select, through which a poison y does not pass when x decides.
func SplitLogic(v *ir.Value) (op ir.Op, x, y *ir.Value, ok bool) { return splitLogic(v) }

// NotOperand returns the x of "xor x, -1", or nil.
func NotOperand(v *ir.Value) *ir.Value { return notOperand(v) }
