use ac_library::TwoSat;

fn main() {
    let mut formula = TwoSat::new(2);
    formula.add_clause(0, true, 1, true);
    formula.add_clause(0, false, 0, false);
    println!("{} {:?}", formula.satisfiable(), formula.answer());
}
