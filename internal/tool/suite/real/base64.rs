// Encode and decode, in pieces of three sizes.
include!("common.rs");

fn main() {
    let (data, mut h) = (input(), 0);
    for size in [100, 4096, 1 << 20] {
        for part in data.chunks(size) {
            let text = base64::encode(part);
            h = mix(mix(h, text.as_bytes()), &base64::decode(&text).unwrap());
        }
    }
    println!("{h:x}");
}
