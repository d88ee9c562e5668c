define i32 @area(i32 %height) {
  %a = mul nsw i32 %height, 8
  %b = mul i32 %a, 3
  ret i32 %b
}
