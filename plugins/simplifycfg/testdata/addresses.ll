; Blocks whose addresses are taken, and the targets of asm goto.

declare void @note(i32)

@table = constant [2 x ptr] [ptr blockaddress(@empty_target, %empty), ptr blockaddress(@empty_target, %busy)]

; fires: filled-taken-block
; run: @empty_target(i64 0)
; run: @empty_target(i64 1)
define void @empty_target(i64 %i) {
entry:
  %slot = getelementptr ptr, ptr @table, i64 %i
  %to = load ptr, ptr %slot
  indirectbr ptr %to, [label %empty, label %busy]
empty:
  br label %join
busy:
  call void @note(i32 1)
  br label %join
join:
  call void @note(i32 2)
  ret void
}

; declines: filled-taken-block
define void @both_taken(ptr %slot, ptr %to) {
entry:
  store volatile ptr blockaddress(@both_taken, %empty), ptr %slot
  store volatile ptr blockaddress(@both_taken, %join), ptr %slot
  indirectbr ptr %to, [label %empty, label %join]
empty:
  br label %join
join:
  ret void
}

; fires: merged-block
define void @other_is_named(ptr %slot) {
entry:
  store ptr blockaddress(@other_is_named, %one), ptr %slot
  %to = select i1 true, ptr blockaddress(@other_is_named, %two), ptr blockaddress(@other_is_named, %two)
  indirectbr ptr %to, [label %one, label %two]
one:
  call void @note(i32 1)
  unreachable
two:
  ret void
}

; declines: merged-block
define void @still_named(ptr %slot) {
entry:
  store ptr blockaddress(@still_named, %two), ptr %slot
  indirectbr ptr blockaddress(@still_named, %two), [label %two]
two:
  ret void
}

; One of the two blocks stays, to tell the inputs apart.
; fires: bypassed-block
define i32 @asm_with_output() {
entry:
  %out = callbr i32 asm "", "=r,!i"() to label %normal [label %other]
normal:
  br label %join
other:
  br label %join
join:
  %r = phi i32 [ %out, %normal ], [ 1, %other ]
  ret i32 %r
}
