use superslice::Ext;

fn main() {
    println!("{}", [1, 3, 3, 4, 9].lower_bound(&4));
}
