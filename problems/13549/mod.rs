//! Going from x to x - 1 or x + 1 takes a second, and going to 2x takes no time. Given N and K,
//! each in 0..=100,000, print the least time from N to K.

pub mod dijkstra;
pub mod generator;
pub mod zero_one;

#[cfg(test)]
mod tests;
