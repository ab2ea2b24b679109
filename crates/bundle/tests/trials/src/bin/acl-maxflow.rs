use ac_library::MfGraph;

fn main() {
    let mut graph = MfGraph::new(4);
    for (from, to, capacity) in [(0, 1, 3), (0, 2, 2), (1, 2, 5), (1, 3, 1), (2, 3, 3)] {
        graph.add_edge(from, to, capacity);
    }
    println!("{} {:?}", graph.flow(0, 3), graph.min_cut(0));
}
