fn main() {
    println!("cargo:rustc-env=TEXT=one two three four");
}
