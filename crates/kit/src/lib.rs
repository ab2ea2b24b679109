//! Input, output and searches for solvers.
//!
//! Every bundle carries the part of this crate that its solver can reach. All the impls of
//! [`Readable`] and [`Writable`] for std's types are in that part, so whatever is rare has a
//! method, a trait or a type of its own.

mod entry;
mod grid;
mod input;
mod macros;
pub mod marker;
mod output;
#[cfg(not(target_arch = "x86_64"))]
mod portable;
pub mod random;
mod scanner;
pub mod search;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(not(target_arch = "x86_64"))]
use portable as arch;
#[cfg(target_arch = "x86_64")]
use x86 as arch;

pub use entry::{output_of, run};
pub use grid::ByteGrid;
#[doc(hidden)]
pub use input::room_for;
pub use input::{Input, Readable};
pub use macros::DEBUG;
pub use output::{Fixed, Output, Writable};

/// This crate's own files, which `solder init` copies without this item.
#[cfg(feature = "source")]
#[doc(hidden)]
pub static SOURCE: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
