fn main() {
    kit::run(solver::solve);
}
