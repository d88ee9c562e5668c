$whole = comdat any
$unused = comdat any

@0 = private constant i32 1
@1 = private constant i32 2
@cycle = internal global ptr @in_cycle
@exported = global ptr getelementptr (i8, ptr @through_constant, i64 1)
@through_constant = internal global i32 0
@listed = internal global i32 0
@guard = linkonce_odr global i8 0, comdat($whole)
@partner = internal global i8 0
@attached = global i8 0, !associated !1
@unused_variable = external global i32
@llvm.used = appending global [1 x ptr] [ptr @listed], section "llvm.metadata"

@unused_alias = internal alias void (), ptr @behind_unused_alias
@alias = alias void (), ptr @behind_alias

declare void @unused_declaration()

define internal void @in_cycle() {
  %p = load ptr, ptr @cycle
  ret void
}

define internal void @behind_unused_alias() {
  ret void
}

define internal void @behind_alias() {
  ret void
}

define linkonce_odr i32 @whole() comdat {
  %x = load i32, ptr @1
  ret i32 %x
}

define linkonce_odr void @unused() comdat {
  call void @unused_declaration()
  ret void
}

define weak_odr void @weak() {
  ret void
}

; run: @main() == 2
define i32 @main() {
  %x = call i32 @whole()
  ret i32 %x
}

!named = !{!0}
!0 = !DITemplateValueParameter(name: "F", value: ptr @unused)
!1 = !{ptr @partner}
