//! Each second the seeker must go from x to x - 1, x + 1 or 2x, within 0..=500,000. The seeker
//! starts at N, and after t seconds the target is at K + t(t + 1)/2. Print the first second at
//! which both can be in one place, or -1 if the target passes 500,000 first.

pub mod generator;
pub mod plain;
pub mod tuned;

#[cfg(test)]
mod tests;
