define void @assembly() { ; want "skipped: the bridge does not carry inline assembly"
  call void asm "nop", ""()
  ret void
}

define bfloat @brain(bfloat %x) { ; want "skipped: llir has no type bfloat"
  ret bfloat %x
}

define void @wraps(ptr %p) { ; want "skipped: llir has no word for uinc_wrap"
  %old = atomicrmw uinc_wrap ptr %p, i32 9 monotonic
  ret void
}

define void @jumps(ptr %to) { ; want "skipped: the bridge does not carry indirectbr"
  indirectbr ptr %to, []
}

; The pass empties these two as well, and that is undone.
define void @rename(ptr %p) { ; want "skipped: the pass changed @rename itself"
  store i8 0, ptr %p
  ret void
}

define void @fence(ptr %p) { ; want "skipped: the bridge cannot make a new fence"
  store i8 0, ptr %p
  ret void
}
