//! The system calls alone: reads all the input, and writes as many bytes as its argument says.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;

fn main() -> io::Result<()> {
    let mut left: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut buffer = vec![0; 1 << 16];
    while io::stdin().read(&mut buffer)? > 0 {}
    let mut out = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    while left > 0 {
        left -= out.write(&buffer[..left.min(buffer.len())])?;
    }
    Ok(())
}
