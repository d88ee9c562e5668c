; after: @square(i32 3) == 9
; after: @square(i32 3) leaves @callcount.square == 1
; after: main prints "squares.c:0: square 3\n" "squares.c:0: start 1\n" "squares.c:0: main 1\n"
source_filename = "squares.c"

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]

define i32 @square(i32 %x) readnone {
  %r = mul i32 %x, %x
  ret i32 %r
}

define void @never() {
  ret void
}

define internal void @start() {
  %r = call i32 @square(i32 1)
  ret void
}

define i32 @main() {
  %a = call i32 @square(i32 2) readnone
  %b = call i32 @square(i32 0)
  ret i32 %b
}
