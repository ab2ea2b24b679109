use either::Either;

fn main() {
    for is_reversed in [false, true] {
        let order = if is_reversed {
            Either::Left((0..3).rev())
        } else {
            Either::Right(0..3)
        };
        println!("{:?}", order.collect::<Vec<_>>());
    }
}
