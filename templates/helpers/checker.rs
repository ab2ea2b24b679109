//! Judges an output where more than one is right.

use std::{env, fs, process};

/// A panic here is blamed on the checker, so read `found` without one.
fn check(_input: &str, found: &str, expected: &str) -> Result<(), String> {
    let (found, expected) = (found.trim(), expected.trim());
    if found != expected {
        return Err(format!("expected {expected}, found {found}"));
    }
    Ok(())
}

/// Speaks testlib's protocol.
pub fn main() {
    let read = |path| String::from_utf8_lossy(&fs::read(path).unwrap()).into();
    let files: Vec<String> = env::args_os().skip(1).map(read).collect();
    if let Err(reason) = check(&files[0], &files[1], &files[2]) {
        eprintln!("{reason}");
        process::exit(1);
    }
}
