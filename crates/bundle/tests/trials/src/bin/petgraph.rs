use petgraph::algo::{dijkstra, kosaraju_scc};
use petgraph::graph::DiGraph;

fn main() {
    let graph = DiGraph::<(), u32>::from_edges([(0, 1, 4), (1, 0, 1), (1, 2, 2), (0, 2, 9)]);
    let costs = dijkstra(&graph, 0.into(), None, |edge| *edge.weight());
    println!("{:?} {:?}", costs.values().max(), kosaraju_scc(&graph));
}
