//! A generated library. Every module globs all the others, and all types share their methods'
//! names, which is what would make a careless resolver quadratic.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;

const MODULE_LINES: usize = 500;

/// What a module repeats. A solver reaches all of it but `unused` and `Spare`.
const UNIT: &str = "/// A value that is passed down the chain.
#[derive(Clone, Copy, Debug)]
pub struct Node{i}(pub u64);

impl Node{i} {
    pub fn new(value: u64) -> Self {
        Self(value + offset!({i}))
    }

    pub fn unused(self) -> Spare{i} {
        Spare{i}(self.0)
    }
}

impl Weigh for Node{i} {
    fn weight(&self) -> u64 {
        self.0
    }
}

impl std::ops::Add for Node{i} {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

pub struct Spare{i}(pub u64);

weigh_nothing!(Spare{i});

pub fn step{i}(value: u64) -> u64 {
    let node = Node{i}::new(value) + Node{i}(0);
    // The next unit does the rest.
    step{next}(node.weight())
}

";

const ROOT: &str = "macro_rules! offset { ($n:expr) => { $n % 2 } }
macro_rules! weigh_nothing { ($t:ty) => { impl Weigh for $t { fn weight(&self) -> u64 { 0 } } } }
pub trait Weigh { fn weight(&self) -> u64; }
";

/// Writes about `lines` lines into `sources`, and returns the value of `step0(0)`.
pub fn write(sources: &Path, lines: usize) -> Result<usize> {
    fs_err::create_dir_all(sources)?;
    let mut root = String::from(ROOT);
    let mut units = 0;
    for index in 0..lines / MODULE_LINES {
        let mut module = String::from("use crate::*;\n\n");
        while module.lines().count() < MODULE_LINES {
            let unit = UNIT.replace("{i}", &units.to_string());
            units += 1;
            module += &unit.replace("{next}", &units.to_string());
        }
        fs_err::write(sources.join(format!("m{index}.rs")), module)?;
        writeln!(root, "mod m{index}; pub use m{index}::*;")?;
    }
    writeln!(root, "fn step{units}(value: u64) -> u64 {{ value }}")?;
    fs_err::write(sources.join("lib.rs"), root)?;
    Ok(units / 2)
}
