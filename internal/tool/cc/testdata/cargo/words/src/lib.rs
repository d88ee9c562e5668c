/// ```
/// assert_eq!(words::count("a b"), 2);
/// ```
pub fn count(text: &str) -> u32 {
    text.split_whitespace().count() as u32
}

pub fn first(text: &str) -> &str {
    text.split_whitespace().next().unwrap()
}

// The tests tell that a pipeline ran by a pass that halves this divisor.
#[inline(never)]
pub fn hundreds(n: u32) -> u32 {
    n / 100
}

#[test]
fn finds_the_first_word() {
    assert_eq!(first(" a b"), "a");
}
