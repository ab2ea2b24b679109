use ac_library::Dsu;

fn main() {
    let mut dsu = Dsu::new(5);
    dsu.merge(0, 1);
    dsu.merge(3, 1);
    println!("{} {}", dsu.same(0, 3), dsu.same(0, 2));
}
