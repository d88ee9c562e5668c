// Compress with LZW, and decompress twice.
include!("common.rs");

use weezl::BitOrder::Lsb;
fn main() {
    let data = input();
    let packed = weezl::encode::Encoder::new(Lsb, 8).encode(&data).unwrap();
    let mut h = mix(0, &packed);
    for _ in 0..2 { h = mix(h, &weezl::decode::Decoder::new(Lsb, 8).decode(&packed).unwrap()); }
    println!("{h:x}");
}
