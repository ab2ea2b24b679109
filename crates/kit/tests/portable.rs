//! The property tests again, on a kit that is put together as for a processor other than x86-64.

#![allow(dead_code)]

#[path = "../src/portable.rs"]
mod arch;
#[path = "../src/convert.rs"]
mod convert;
#[path = "../src/input.rs"]
mod input;
#[path = "../src/lines.rs"]
mod lines;
#[path = "../src/scanner.rs"]
mod scanner;

#[path = "kit/chunks.rs"]
mod chunks;
#[path = "kit/properties.rs"]
mod properties;

use input::{Input, Readable};
