package ir_test

import (
	"fmt"

	"github.com/llpass/llpass/framework/ir"
)

func Example() {
	m, err := ir.Parse("double.ll", []byte(`define i32 @double(i32 %x) {
  %y = mul i32 %x, 2
  ret i32 %y
}`))
	if err != nil {
		panic(err)
	}
	for v := range m.Func("double").Instrs() {
		if v.Op() == ir.Mul && v.Arg(1) == ir.Int(v.Type(), 2) {
			v.Replace(ir.Before(v).Add(v.Arg(0), v.Arg(0)))
		}
	}
	text, err := m.Text()
	fmt.Println(string(text), err)
	// Output:
	// define i32 @double(i32 %x) {
	//   %y = add i32 %x, %x
	//   ret i32 %y
	// } <nil>
}

func ExampleParse_error() {
	_, err := ir.Parse("bad.ll", []byte("define i32 @f() {\n  ret i32 %x\n}"))
	fmt.Println(err)
	// Output: bad.ll:2:11: %x is not defined
}

func ExampleFunc_Try() {
	m, _ := ir.Parse("f.ll", []byte("define void @f() { ret void }"))
	f := m.Func("f")
	f.Try(func() bool {
		ir.AtEnd(f.Entry()).Unreachable()
		return false // it was not worth it after all
	})
	fmt.Println(f.Changed(), f.Entry().Terminator())
	// Output: false ret void
}

func ExampleEdge_Redirect() {
	m, _ := ir.Parse("f.ll", []byte(`define i32 @f(i1 %c) {
entry:
  br i1 %c, label %empty, label %other
empty:
  br label %join
other:
  br label %join
join:
  %r = phi i32 [ 1, %empty ], [ 2, %other ]
  ret i32 %r
}`))
	edge := m.Func("f").Entry().Out(0)
	empty := edge.To()
	join := empty.Succ(0)
	edge.Redirect(join)
	for phi := range join.Phis() {
		edge.SetInput(phi, phi.Incoming(empty))
	}
	empty.Remove()
	fmt.Println(join.First())
	// Output: %r = phi i32 [ 1, %entry ], [ 2, %other ]
}
