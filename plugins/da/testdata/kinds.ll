declare void @unknown()
declare i32 @pure(i32) memory(none)

define void @empty() {
  ret void
}

define void @straight(ptr %p, ptr %q) {
  %slot = alloca i32
  store i64 0, ptr %p
  %half = getelementptr i8, ptr %p, i64 4
  %v = load i32, ptr %half
  %w = call i32 @pure(i32 %v)
  store i32 %w, ptr %slot
  call void @unknown()
  store atomic i32 %v, ptr %q seq_cst, align 4
  ret void
}

; A cycle with two entries is no loop, so nothing counts how often the store runs.
define void @irreducible(ptr %p, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  store i32 0, ptr %p
  br label %right
right:
  br i1 %c, label %left, label %done
done:
  ret void
unreached:
  %self = getelementptr i8, ptr %self, i64 1
  store i32 1, ptr %self
  br label %unreached
}
