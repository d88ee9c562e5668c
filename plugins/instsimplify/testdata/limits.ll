; Where a simpler value would be wrong, or larger.

@buffer = global [16 x i8] zeroinitializer

declare i8 @llvm.umin.i8(i8, i8)
declare i8 @llvm.ctpop.i8(i8)

; The result is at most %x, which undef is not.
; run: @least_of_undef(i8 0)
define i8 @least_of_undef(i8 %x) {
  %first = call i8 @llvm.umin.i8(i8 undef, i8 %x)
  %second = call i8 @llvm.umin.i8(i8 %first, i8 undef)
  ret i8 %second
}

; An argument outside its range is poison, so the freeze stays.
; run: @frozen_count(i8 99)
define i8 @frozen_count(i8 noundef %x) {
  %n = call i8 @llvm.ctpop.i8(i8 range(i8 0, 16) %x)
  %frozen = freeze i8 %n
  ret i8 %frozen
}

; Constant expressions nest only so deep.
; run: @long_walk()
define void @long_walk() {
  %p1 = getelementptr i8, ptr @buffer, i64 1
  %p2 = getelementptr i8, ptr %p1, i64 1
  %p3 = getelementptr i8, ptr %p2, i64 1
  %p4 = getelementptr i8, ptr %p3, i64 1
  %p5 = getelementptr i8, ptr %p4, i64 1
  %p6 = getelementptr i8, ptr %p5, i64 1
  %p7 = getelementptr i8, ptr %p6, i64 1
  store i8 1, ptr %p7
  ret void
}
