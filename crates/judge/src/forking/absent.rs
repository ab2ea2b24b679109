//! What stands for forking where there is no stub: every program starts the plain way.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;

use crate::os::Process;
use crate::{Limits, Program};

pub const OBJECT: &[u8] = &[];

pub fn suits(_: &str, _: &[OsString]) -> bool {
    false
}

pub fn ways_to_link(_: &Path) -> io::Result<[Vec<OsString>; 2]> {
    Ok(Default::default())
}

#[derive(Default)]
pub struct Servers {}

impl Servers {
    pub fn fork(&mut self, _: &Program, _: Limits, _: [&OsStr; 3]) -> io::Result<Option<Process>> {
        Ok(None)
    }

    pub fn processes(&self) -> Vec<&Process> {
        Vec::new()
    }
}
