@escaped = global ptr null

define i32 @stored_address() {
  %slot = alloca i32
  store ptr %slot, ptr @escaped
  %result = load i32, ptr %slot
  ret i32 %result
}

define i32 @volatile() {
  %slot = alloca i32
  store volatile i32 1, ptr %slot
  %result = load i32, ptr %slot
  ret i32 %result
}

define float @two_types() {
  %slot = alloca i32
  store i32 1, ptr %slot
  %result = load float, ptr %slot
  ret float %result
}

define i32 @array(i32 %n) {
  %slot = alloca i32, i32 %n
  store i32 1, ptr %slot
  %result = load i32, ptr %slot
  ret i32 %result
}

define i32 @outside_entry() {
  br label %later

later:
  %slot = alloca i32
  store i32 1, ptr %slot
  %result = load i32, ptr %slot
  ret i32 %result
}
