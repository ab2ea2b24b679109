use ac_library::SccGraph;

fn main() {
    let mut graph = SccGraph::new(4);
    for (from, to) in [(0, 1), (1, 0), (1, 2), (3, 2)] {
        graph.add_edge(from, to);
    }
    println!("{:?}", graph.scc());
}
