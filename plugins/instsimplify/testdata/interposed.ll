; With -fsemantic-interposition, another library may define an exported constant.

@exported = constant i32 1
@own = dso_local constant i32 2

define i32 @both() {
  %x = load i32, ptr @exported
  %y = load i32, ptr @own
  %sum = add i32 %x, %y
  ret i32 %sum
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
