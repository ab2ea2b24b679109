//! A module for each command that compiles nothing.

pub mod completions;
pub mod judges;
pub mod list;

use std::io::{self, Write};

/// Writes a command's result, byte for byte.
fn print(result: impl AsRef<[u8]>) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(result.as_ref())?;
    stdout.flush()
}
