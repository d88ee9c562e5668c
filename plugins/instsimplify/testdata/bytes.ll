; Byte types and floating-point literals of LLVM 23.

@text = constant [4 x b8] c"abcd"

; run: @word() == 1684234849
define i32 @word() {
  %bytes = load b32, ptr @text
  %word = bitcast b32 %bytes to i32
  ret i32 %word
}

; run: @tenth() == 1036831949
define i32 @tenth() {
  %half = fmul float 2.000000e-01, 5.000000e-01
  %bytes = bitcast float %half to b32
  %bits = bitcast b32 %bytes to i32
  ret i32 %bits
}

define float @root() {
  %twice = fadd float f0x3F3504F3, f0x3F3504F3
  ret float %twice
}

; run: @there_and_back(i64 7) == 7
define i64 @there_and_back(i64 %x) {
  %bytes = bitcast i64 %x to b64
  %back = bitcast b64 %bytes to i64
  ret i64 %back
}

; An integer has no provenance, and is poison if any bit is.
define b64 @back_and_there(b64 %bytes) {
  %x = bitcast b64 %bytes to i64
  %again = bitcast i64 %x to b64
  ret b64 %again
}

; Copying bytes does not spread poison.
; run: @copy(i8 5) == 5
define i8 @copy(i8 %x) {
  %from = alloca [2 x i8], align 2
  %to = alloca [2 x i8], align 2
  store i16 poison, ptr %from
  store i8 %x, ptr %from
  %bytes = load b16, ptr %from
  store b16 %bytes, ptr %to
  %first = load i8, ptr %to
  ret i8 %first
}

!llvm.ident = !{!0}
!0 = !{!"clang version 23.1.0"}
