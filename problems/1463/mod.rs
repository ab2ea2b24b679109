//! A step subtracts 1, or divides by 2 or by 3 where that is exact. Given N in 1..=1,000,000,
//! print the fewest steps from N to 1.

pub mod bfs;
pub mod generator;
pub mod table;

#[cfg(test)]
mod tests;
