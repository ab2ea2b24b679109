use std::collections::BinaryHeap;

use ordered_float::OrderedFloat;

fn main() {
    let mut heap = BinaryHeap::from([0.5, 2.5, -1.0].map(OrderedFloat));
    println!("{}", heap.pop().unwrap() + 1.0);
}
