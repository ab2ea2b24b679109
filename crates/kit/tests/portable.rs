//! The property tests again, on a kit that is put together as for a processor other than x86-64.

#![allow(dead_code)]

#[path = "../src/portable.rs"]
mod arch;
#[path = "../src/lines.rs"]
mod lines;

#[path = "kit/chunks.rs"]
mod chunks;
#[path = "kit/properties.rs"]
mod properties;

use arch::digits;
use std::str::{self, FromStr};
use std::{any::type_name, cell::RefCell, io, mem, ops::Range};

/// Less than kit's own, so that more tokens are cut in two.
const CHUNK: usize = 1 << 10;

include!("../src/base/convert.rs");
include!("../src/base/input.rs");
include!("../src/base/scanner.rs");
