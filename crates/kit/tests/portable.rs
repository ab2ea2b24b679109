//! The property tests again, on a scanner that is built as for a CPU without AVX2. It reads floats as
//! the feature `plain` does.

#![allow(dead_code, unused_macros)]

macro_rules! is_x86_feature_detected {
    ($feature:literal) => {
        $feature == "none"
    };
}

#[macro_use]
#[path = "../src/input.rs"]
mod input;
#[macro_use]
#[path = "../src/output.rs"]
mod output;
#[cfg(target_arch = "x86_64")]
#[path = "../src/avx2.rs"]
mod avx2;
#[path = "../src/buffer.rs"]
mod buffer;
#[path = "../src/digits.rs"]
mod digits;
#[path = "../src/lines.rs"]
mod lines;
#[path = "../src/lookahead.rs"]
mod lookahead;
#[path = "../src/plain_floats.rs"]
mod plain_floats;
#[path = "../src/scanner.rs"]
mod scanner;
#[path = "../src/wide.rs"]
mod wide;

#[path = "kit/chunks.rs"]
mod chunks;
#[path = "kit/properties.rs"]
mod properties;

use buffer::Buffer;
use digits::write_integer;
use input::{Input, Readable};
use output::{Output, Writable};

/// Smaller than kit's own, so that more tokens are cut in two.
const CHUNK: usize = 1 << 10;
