use ac_library::{lcp_array, suffix_array, z_algorithm};

fn main() {
    let text = "abracadabra".repeat(5);
    let suffixes = suffix_array(&text);
    println!("{suffixes:?} {:?}", lcp_array(&text, &suffixes));
    println!("{:?}", z_algorithm(&text));
}
