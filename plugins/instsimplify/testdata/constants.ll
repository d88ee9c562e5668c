target datalayout = "e-i64:64-n8:16:32:64"

@record = constant { i8, [2 x i16], ptr } { i8 1, [2 x i16] [i16 2, i16 3], ptr @text }
@text = constant [4 x i8] c"abcd"
@variable = global i32 7
@replaceable = weak constant i32 7
@absent = extern_weak global i32

declare i32 @llvm.bswap.i32(i32)
declare float @llvm.sqrt.f32(float)

; run: @field() == 3
define i16 @field() {
  %p = getelementptr { i8, [2 x i16], ptr }, ptr @record, i64 0, i32 1, i64 1
  %r = load i16, ptr %p
  ret i16 %r
}

; run: @bytes() == 1633837924
define i32 @bytes() {
  %p = load ptr, ptr getelementptr (i8, ptr @record, i64 8)
  %word = load i32, ptr %p, align 1
  %r = call i32 @llvm.bswap.i32(i32 %word)
  ret i32 %r
}

; run: @lanes() == 9
define i8 @lanes() {
  %v = insertelement <2 x i8> <i8 1, i8 2>, i8 5, i32 0
  %swapped = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %sum = add <2 x i8> %swapped, <i8 3, i8 4>
  %r = extractelement <2 x i8> %sum, i32 1
  ret i8 %r
}

; run: @floats() == 1069547520
define i32 @floats() {
  %narrow = fptrunc double 2.25 to float
  %root = call float @llvm.sqrt.f32(float %narrow)
  %r = bitcast float %root to i32
  ret i32 %r
}

; run: @addresses() == false
define i1 @addresses() {
  %null = icmp eq ptr @variable, null
  %same = icmp eq ptr @variable, @text
  %r = or i1 %null, %same
  ret i1 %r
}

declare void @see(...)

; None of these is known before the program is linked and run.
define void @unknown() {
  %written = load i32, ptr @variable
  %overridden = load i32, ptr @replaceable
  %beyond = load i64, ptr @text
  %padding = load i16, ptr @record
  %null = icmp eq ptr @absent, null
  %nan = fdiv float 0.0, 0.0
  call void (...) @see(i32 %written, i32 %overridden, i64 %beyond, i16 %padding, i1 %null, float %nan)
  ret void
}
