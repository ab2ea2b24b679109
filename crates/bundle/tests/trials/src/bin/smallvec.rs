use smallvec::{smallvec, SmallVec};

fn main() {
    let mut a: SmallVec<[u32; 2]> = smallvec![3, 1];
    a.push(2);
    a.sort();
    println!("{a:?} {}", a.spilled());
}
