; Stores that leave the arms of branches.

declare void @note(i32)
declare void @take(ptr)
declare noalias ptr @allocate()
declare ptr @find()

@cell = global i32 5, align 8
@other = global i32 6

; fires: speculated-store
; run: @stored_before(i1 true)
; run: @stored_before(i1 false)
define void @stored_before(i1 %c) {
entry:
  store i32 1, ptr @cell
  br i1 %c, label %left, label %join
left:
  store i32 2, ptr @cell
  br label %join
join:
  ret void
}

; declines: speculated-store
define void @call_between(i1 %c) {
entry:
  store i32 1, ptr @cell
  call void @note(i32 1)
  br i1 %c, label %left, label %join
left:
  store i32 2, ptr @cell
  br label %join
join:
  ret void
}

; declines: speculated-store
define void @narrower_before(i1 %c) {
entry:
  store i8 1, ptr @cell
  br i1 %c, label %left, label %join
left:
  store i32 2, ptr @cell
  br label %join
join:
  ret void
}

; declines: speculated-store
define void @better_aligned(i1 %c) {
entry:
  store i32 1, ptr @cell, align 4
  br i1 %c, label %left, label %join
left:
  store i32 2, ptr @cell, align 8
  br label %join
join:
  ret void
}

; declines: speculated-store
define void @volatile_store(i1 %c) {
entry:
  store i32 1, ptr @cell
  br i1 %c, label %left, label %join
left:
  store volatile i32 2, ptr @cell
  br label %join
join:
  ret void
}

; fires: speculated-store
; run: @loaded_local(i1 true) == 2
; run: @loaded_local(i1 false) == 1
define i32 @loaded_local(i1 %c) {
entry:
  %p = alloca i32
  store i32 1, ptr %p
  call void @note(i32 1)
  %old = load i32, ptr %p
  br i1 %c, label %left, label %join
left:
  store i32 2, ptr %p
  br label %join
join:
  %r = load i32, ptr %p
  ret i32 %r
}

; Another thread may be reading it.
; declines: speculated-store
define void @loaded_escaped(i1 %c) {
entry:
  %p = alloca i32
  call void @take(ptr %p)
  %old = load i32, ptr %p
  br i1 %c, label %left, label %join
left:
  store i32 2, ptr %p
  br label %join
join:
  ret void
}

; It may be read-only.
; declines: speculated-store
define void @loaded_unknown(i1 %c, ptr %p) {
entry:
  %old = load i32, ptr %p
  br i1 %c, label %left, label %join
left:
  store i32 2, ptr %p
  br label %join
join:
  ret void
}

; The one store has the lesser alignment.
; fires: merged-stores
; run: @two_stores(i1 true, i1 true)
; run: @two_stores(i1 true, i1 false)
; run: @two_stores(i1 false, i1 true)
; run: @two_stores(i1 false, i1 false)
define void @two_stores(i1 %c, i1 %d) {
entry:
  br i1 %c, label %first, label %middle
first:
  store i32 1, ptr @cell, align 4
  br label %middle
middle:
  br i1 %d, label %second, label %out
second:
  store i32 2, ptr @cell, align 8
  br label %out
out:
  ret void
}

; declines: merged-stores
define void @two_addresses(i1 %c, i1 %d) {
entry:
  br i1 %c, label %first, label %middle
first:
  store i32 1, ptr @cell
  br label %middle
middle:
  br i1 %d, label %second, label %out
second:
  store i32 2, ptr @other
  br label %out
out:
  ret void
}

; declines: merged-stores
define void @load_between(i1 %c, i1 %d) {
entry:
  br i1 %c, label %first, label %middle
first:
  store i32 1, ptr @cell
  br label %middle
middle:
  %v = load i32, ptr @cell
  br i1 %d, label %second, label %out
second:
  store i32 %v, ptr @cell
  br label %out
out:
  ret void
}

; declines: merged-stores
define void @atomic_stores(i1 %c, i1 %d) {
entry:
  br i1 %c, label %first, label %middle
first:
  store atomic i32 1, ptr @cell seq_cst, align 4
  br label %middle
middle:
  br i1 %d, label %second, label %out
second:
  store i32 2, ptr @cell
  br label %out
out:
  ret void
}

; declines: merged-stores
define void @costly_arm(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %c, label %first, label %middle
first:
  %q = sdiv i32 %x, 7
  store i32 %q, ptr @cell
  br label %middle
middle:
  br i1 %d, label %second, label %out
second:
  store i32 2, ptr @cell
  br label %out
out:
  ret void
}

; fires: speculated-store
define void @fresh_allocation(i32 %x) {
entry:
  %p = call ptr @allocate()
  %old = load i32, ptr %p
  %c = icmp slt i32 %old, %x
  br i1 %c, label %write, label %done
write:
  store i32 %x, ptr %p
  br label %done
done:
  ret void
}

; declines: speculated-store
define void @found_memory(i32 %x) {
entry:
  %p = call ptr @find()
  %old = load i32, ptr %p
  %c = icmp slt i32 %old, %x
  br i1 %c, label %write, label %done
write:
  store i32 %x, ptr %p
  br label %done
done:
  ret void
}

; fires: speculated-store
define void @writable_argument(i32 %x, ptr noalias writable dereferenceable(4) %p) {
entry:
  %old = load i32, ptr %p
  %c = icmp slt i32 %old, %x
  br i1 %c, label %write, label %done
write:
  store i32 %x, ptr %p
  br label %done
done:
  ret void
}

; declines: speculated-store
define void @partly_writable_argument(i32 %x, ptr noalias writable dereferenceable(2) %p) {
entry:
  %old = load i32, ptr %p
  %c = icmp slt i32 %old, %x
  br i1 %c, label %write, label %done
write:
  store i32 %x, ptr %p
  br label %done
done:
  ret void
}

; declines: speculated-store
define void @shared_argument(i32 %x, ptr writable dereferenceable(4) %p) {
entry:
  %old = load i32, ptr %p
  %c = icmp slt i32 %old, %x
  br i1 %c, label %write, label %done
write:
  store i32 %x, ptr %p
  br label %done
done:
  ret void
}
