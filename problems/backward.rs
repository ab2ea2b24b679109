//! Steps of one either way and multiplications, counted by working back from the goal.

/// The fewest steps from `n` to `k`, where a step adds one, subtracts one or multiplies by
/// `factor`, which is at least 2.
///
/// A route only walks, or has a last multiplication. That one lands on the multiple just below or
/// just above `k`: `factor` steps after it would do no more than one step before it. So each call
/// divides `k` by `factor`, and makes two more calls at most.
pub fn fewest_steps(n: usize, k: usize, factor: usize) -> usize {
    if k <= n || k == 1 {
        return n.abs_diff(k);
    }
    let through = |x: usize| fewest_steps(n, x, factor) + 1 + k.abs_diff(x * factor);
    let multiplying = match k % factor {
        0 => through(k / factor),
        _ => through(k / factor).min(through(k / factor + 1)),
    };
    multiplying.min(k - n)
}

#[cfg(test)]
mod tests {
    use super::fewest_steps;
    use crate::oracle;

    #[test]
    fn any_factor_agrees_with_a_search() {
        for factor in 2..=7 {
            oracle::check_pairs(0..=60, 60, factor, 1, |n, k| fewest_steps(n, k, factor));
        }
    }
}
