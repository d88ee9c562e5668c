// Take three distances between each line and the next.
include!("common.rs");

fn main() {
    let text = String::from_utf8(input()).unwrap();
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|l| l.len() > 20).take(120).collect();
    let mut h = 0usize;
    for pair in lines.windows(2) {
        let (a, b) = (pair[0], pair[1]);
        for d in [strsim::levenshtein(a, b), strsim::osa_distance(a, b), (strsim::jaro(a, b) * 1e9) as usize] {
            h = h.wrapping_mul(31) ^ d;
        }
    }
    println!("{h:x}");
}
