//! As 1697, with a second line: the positions of any fastest route, N and K included. Many routes
//! can be right, so a checker judges the answer.

pub mod bfs;
pub mod checker;
pub mod generator;

#[cfg(test)]
mod tests;
