use num_bigint::BigUint;

fn main() {
    let a: BigUint = "123456789012345678901234567890".parse().unwrap();
    println!("{}", &a * &a);
}
