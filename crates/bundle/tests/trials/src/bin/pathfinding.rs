use pathfinding::prelude::dijkstra;

fn main() {
    println!(
        "{:?}",
        dijkstra(&5u32, |&x| [(x + 1, 1), (2 * x, 3)], |&x| x == 23)
    );
}
