use permutohedron::LexicalPermutation;

fn main() {
    let mut a = [1, 2, 2, 3];
    while a.next_permutation() {
        println!("{a:?}");
    }
}
