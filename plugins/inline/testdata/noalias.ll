define i32 @move(ptr noalias %to, ptr %from) {
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %y = load i32, ptr %from
  ret i32 %y
}

define i32 @wraps(ptr %to, ptr %from) {
  %r = call i32 @move(ptr %to, ptr %from)
  ret i32 %r
}

; What one call promises says nothing of the other's accesses.
; run: @there_and_back() == 1
define i32 @there_and_back() {
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  %x = call i32 @wraps(ptr %b, ptr %a)
  %y = call i32 @wraps(ptr %a, ptr %b)
  ret i32 %y
}
