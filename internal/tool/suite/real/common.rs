/// All of standard input.
fn input() -> Vec<u8> {
    let mut data = Vec::new();
    std::io::Read::read_to_end(&mut std::io::stdin(), &mut data).unwrap();
    data
}

/// A cheap digest of every byte, so that the crate's work dominates.
#[inline(never)]
#[allow(dead_code)]
fn mix(mut h: u64, bytes: &[u8]) -> u64 {
    let words = bytes.chunks_exact(8);
    for &b in words.remainder() { h = h.wrapping_mul(31) ^ b as u64; }
    for w in words { h = h.rotate_left(5).wrapping_add(u64::from_le_bytes(w.try_into().unwrap())); }
    h
}
