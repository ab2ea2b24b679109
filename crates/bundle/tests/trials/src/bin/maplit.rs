use maplit::{btreemap, hashset};

fn main() {
    println!("{:?}", btreemap! { 'b' => 2, 'a' => 1 });
    println!("{}", hashset! { 1, 2, 1 }.len());
}
