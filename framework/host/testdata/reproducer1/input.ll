define void @victim.spared() {
  ret void
}

define void @victim() {
  ret void
}
