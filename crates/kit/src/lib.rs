//! Input, output and searches for solvers.
//!
//! Every bundle carries the part of this crate that its solver can reach, which is decided by name.
//! All the impls of [`Readable`] and [`Writable`] for std's types are in that part. So whatever is
//! rare has a method, a trait or a type of its own.

use arch::digits;
use std::io::{self, Write};
use std::str::{self, FromStr};
use std::{any::type_name, cell::RefCell, mem, ops::Range, panic, thread};

pub use capture::output_of;
pub use formatted::Fixed;
pub use grid::ByteGrid;
pub use macros::DEBUG;
pub use row::Row;

/// How many bytes one system call reads or writes.
const CHUNK: usize = 1 << 16;

// Every bundle carries these. As modules, their imports and indentation would add 2 KB to it.
include!("base/entry.rs");
include!("base/input.rs");
include!("base/output.rs");
include!("base/scanner.rs");
include!("base/convert.rs");

// Never compiled: this leads rustfmt to those files.
#[cfg(any())]
mod base {
    mod convert;
    mod entry;
    mod input;
    mod output;
    mod scanner;
}

mod capture;
mod formatted;
mod grid;
mod lines;
mod macros;
pub mod marker;
pub mod random;
mod row;
pub mod search;

#[cfg(target_arch = "x86_64")]
#[path = "x86.rs"]
mod arch;
#[cfg(not(target_arch = "x86_64"))]
#[path = "portable.rs"]
mod arch;

/// This crate's own files, which `solder init` copies without this item.
#[cfg(feature = "source")]
#[doc(hidden)]
pub static SOURCE: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
