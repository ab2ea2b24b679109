//! Every table about std and rustc. If a new Rust release makes one wrong, fix it here.

pub mod cfg;
pub mod lints;
mod names;
pub mod platform;
pub mod rare;
pub mod streams;
pub mod syntax;
#[cfg(test)]
mod tests;
pub mod traits;
pub mod versions;

pub use names::*;
