//! A module for each command but those of the harness.

pub mod add_module;
pub mod bundle;
pub mod completions;
pub mod init;
pub mod judges;
pub mod list;
pub mod listen;
pub mod new;
pub mod park;
pub mod snapshot;

use std::io::{self, Write};

/// Writes a command's result, byte for byte.
pub fn print(result: impl AsRef<[u8]>) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(result.as_ref())?;
    stdout.flush()
}
