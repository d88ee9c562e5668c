use proc_macro::TokenStream;

#[proc_macro]
pub fn shout(word: TokenStream) -> TokenStream {
    format!("{:?}", word.to_string().to_uppercase()).parse().unwrap()
}
