//! Input, output and searches for solvers.
//!
//! A bundle contains the part of this crate that its solver can reach. The bundler decides that by
//! name, so every bundle has most impls of [`Readable`] and [`Writable`] for std's types. To keep
//! bundles small, anything less common gets its own method, trait or type.
//!
//! The feature `plain` leaves out the vector code, the bit tricks and the calls of the C library.

// A comment that starts with `help:` is on the line of a trait bound. When a solver does not meet
// the bound, rustc and solder print that comment with the error. `#[diagnostic::on_unimplemented]`
// would do the same, but it does not compile before Rust 1.78.
//
// This crate also compiles as edition 2018. So it imports `TryFrom`, and a message of `panic!` or
// `assert!` never captures a variable.

pub use capture::output_of;
pub use debug::DEBUG;
pub use formatted::Fixed;
pub use grid::ByteGrid;
pub use input::{Input, Readable};
pub use output::{Output, Writable};
pub use routed::exit;
pub use row::{IntoRow, Row};
pub use run::run;

#[cfg(feature = "plain")]
use plain::*;
#[cfg(not(feature = "plain"))]
use {buffer::Buffer, digits::*};

/// How many bytes one system call reads or writes.
const CHUNK: usize = 1 << 16;

mod run;
#[macro_use]
mod input;
#[macro_use]
mod output;
mod scanner;
mod stdio;
#[cfg(solder_threads)]
mod threads;
mod tuples;
mod turn;
#[cfg(feature = "unread-note")]
mod unread;

#[cfg(not(feature = "plain"))]
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(not(feature = "plain"))]
mod buffer;
#[cfg(not(feature = "plain"))]
mod digits;
#[cfg(not(feature = "plain"))]
#[cfg(target_arch = "x86_64")]
mod floats;
#[cfg(not(feature = "plain"))]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc;
#[cfg(not(feature = "plain"))]
mod lookahead;
#[cfg(feature = "plain")]
mod plain;
#[cfg(any(feature = "plain", not(target_arch = "x86_64")))]
mod plain_floats;
#[cfg(not(feature = "plain"))]
mod wide;

mod capture;
#[doc(hidden)]
pub mod debug;
mod formatted;
mod grid;
mod indices;
mod lines;
#[doc(hidden)]
pub mod macros;
pub mod marker;
pub mod random;
#[doc(hidden)]
pub mod routed;
mod row;
pub mod search;

/// This crate's own files. `solder init` copies them without this item.
#[cfg(feature = "source")]
#[doc(hidden)]
pub static SOURCE: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
