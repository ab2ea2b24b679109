//! A step goes from x to x - 1, x + 1 or 2x. Given N and K, each in 0..=100,000, print the fewest
//! steps from N to K.

pub mod bfs;
pub mod first_step;
pub mod generator;
pub mod halving;

#[cfg(test)]
mod tests;
