//! A step goes from x to x - 1, x + 1 or 3x. Given N and K, each in 0..=100,000, print the fewest
//! steps from N to K. This variant of 1697 is on no judge.

pub mod bfs;
pub mod generator;
pub mod thirding;

#[cfg(test)]
mod tests;
