use ac_library::{ModInt, ModInt1000000007 as Mint};

fn main() {
    let factorial: Mint = (1..=20).map(Mint::new).product();
    println!("{} {}", factorial / 7 + 1, -factorial.pow(5));
    ModInt::set_modulus(11);
    println!("{}", ModInt::new(3).inv() * 2);
}
