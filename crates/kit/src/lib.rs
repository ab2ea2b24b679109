//! Input, output and searches for solvers.
//!
//! Every bundle carries the part of this crate that its solver can reach. All the impls of
//! [`Readable`] and [`Writable`] for std's types are in that part, so whatever is rare has a
//! method, a trait or a type of its own.

#[cfg(target_arch = "x86_64")]
#[path = "x86.rs"]
mod arch;
#[cfg(not(target_arch = "x86_64"))]
#[path = "portable.rs"]
mod arch;
mod capture;
mod convert;
mod entry;
mod fixed;
mod grid;
mod input;
mod lines;
mod macros;
pub mod marker;
mod output;
pub mod random;
mod row;
mod scanner;
pub mod search;

pub use capture::output_of;
pub use entry::run;
pub use fixed::Fixed;
pub use grid::ByteGrid;
#[doc(hidden)]
pub use input::room_for;
pub use input::{Input, Readable};
pub use macros::DEBUG;
pub use output::{Output, Writable};
pub use row::Row;

/// This crate's own files, which `solder init` copies without this item.
#[cfg(feature = "source")]
#[doc(hidden)]
pub static SOURCE: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
