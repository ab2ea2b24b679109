//! An interactive problem, on no judge. Read N, in 1..=10⁹, and find a secret number in 1..=N.
//! Print a guess on a line of its own, and read whether the secret is `higher` or `lower`, or the
//! guess `correct`. There are as many guesses as N has binary digits.
//!
//! A test's input holds N and the secret, and only the interactor sees it.

pub mod bisect;
pub mod generator;
pub mod interactor;

#[cfg(test)]
mod tests;
