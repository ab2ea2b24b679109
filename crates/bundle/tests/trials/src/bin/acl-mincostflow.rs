use ac_library::MinCostFlowGraph;

fn main() {
    let mut graph = MinCostFlowGraph::<i64>::new(3);
    for (from, to, capacity, cost) in [(0, 1, 2, 1), (1, 2, 1, 1), (0, 2, 2, 5)] {
        graph.add_edge(from, to, capacity, cost);
    }
    println!("{:?}", graph.flow(0, 2, 10));
}
