@format = constant [4 x i8] c"%d\0A\00"

define i32 @eighth(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = load i32, ptr %slot
  %q = udiv i32 %v, 8
  ret i32 %q
}

define i32 @main() {
  %q = call i32 @eighth(i32 40)
  %n = call i32 (ptr, ...) @printf(ptr @format, i32 %q)
  ret i32 0
}

declare i32 @printf(ptr, ...)
