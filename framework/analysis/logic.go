package analysis

import "github.com/llpass/llpass/framework/ir"

// SplitLogic takes the i1 v apart if it is x && y or x || y, for which op is And or Or.
// It may be spelled as a select, through which a poison y does not pass when x decides.
func SplitLogic(v *ir.Value) (op ir.Op, x, y *ir.Value, ok bool) {
	switch op := v.Op(); {
	case v.Type() != ir.I1:
	case op == ir.And || op == ir.Or:
		return op, v.Arg(0), v.Arg(1), true
	case op == ir.Select && v.Arg(2).IsZero():
		return ir.And, v.Arg(0), v.Arg(1), true
	case op == ir.Select && v.Arg(1) == ir.Bool(true):
		return ir.Or, v.Arg(0), v.Arg(2), true
	}
	return 0, nil, nil, false
}

// NotOperand returns the x of "xor x, -1", or nil.
func NotOperand(v *ir.Value) *ir.Value {
	if v.Op() == ir.Xor {
		for i := range 2 {
			if isAllOnes(v.Arg(i)) {
				return v.Arg(1 - i)
			}
		}
	}
	return nil
}
