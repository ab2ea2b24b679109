/// The fewest steps from `n` to `k`, each adding 1, subtracting 1 or multiplying by `FACTOR` > 1.
///
/// A route only walks, or its last multiplication lands on the multiple just below or above `k`:
/// `FACTOR` steps after it do no more than one step before it.
pub fn fewest_steps<const FACTOR: usize>(n: usize, k: usize) -> usize {
    if k <= n || k == 1 {
        return n.abs_diff(k);
    }
    let through = |x: usize| fewest_steps::<FACTOR>(n, x) + 1 + k.abs_diff(x * FACTOR);
    let multiplying = match k % FACTOR {
        0 => through(k / FACTOR),
        _ => through(k / FACTOR).min(through(k / FACTOR + 1)),
    };
    multiplying.min(k - n)
}

#[cfg(test)]
mod tests {
    use super::fewest_steps;
    use crate::oracle;

    #[test]
    fn any_factor_agrees_with_a_search() {
        oracle::check_pairs(0..=60, 60, 2, 1, fewest_steps::<2>);
        oracle::check_pairs(0..=60, 60, 3, 1, fewest_steps::<3>);
        oracle::check_pairs(0..=60, 60, 4, 1, fewest_steps::<4>);
        oracle::check_pairs(0..=60, 60, 7, 1, fewest_steps::<7>);
    }
}
