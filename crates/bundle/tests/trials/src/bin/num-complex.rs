use num_complex::Complex;

fn main() {
    let z = Complex::new(3.0f64, 4.0) * Complex::from_polar(1.0, 0.5);
    println!("{:.6} {:.6}", z.norm(), (z / z.conj()).arg());
}
