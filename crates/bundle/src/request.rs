//! What a caller asks the bundler for.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// One bundling job.
#[derive(Clone, Debug)]
pub struct Request {
    /// A binary's root, a loose file with a `main`, or a module of a package's library.
    pub file: PathBuf,
    /// How to start a library's module. Without it, the module needs a `main` of its own.
    pub entry: Option<Entry>,
    pub pruning: Pruning,
    pub layout: Layout,
    pub notices: Notices,
    /// The editions that the judge offers. Empty means any.
    pub editions: Vec<Edition>,
    /// The packages that the judge provides, which the bundle leaves out.
    pub provided: Vec<Release>,
    /// An item to explain in [`Bundle::why`](crate::Bundle::why), such as `Dsu::merge`.
    pub why: Option<String>,
    /// Where answers from cargo and rustc are kept. It may be deleted at any time.
    pub cache_dir: PathBuf,
}

impl Request {
    /// A request for a pruned, readable bundle for no judge in particular.
    pub fn new(file: impl Into<PathBuf>, cache_dir: impl Into<PathBuf>) -> Self {
        Self {
            file: file.into(),
            entry: None,
            pruning: Pruning::Pruned,
            layout: Layout::Readable,
            notices: Notices::Short,
            editions: Vec::new(),
            provided: Vec::new(),
            why: None,
            cache_dir: cache_dir.into(),
        }
    }
}

/// The entry point to add to a module that has no `main`.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The function that the module must have, such as
    /// `pub fn solve(input: &mut Input, out: &mut Output)`. Types of those two names are taken to
    /// buffer stdin and stdout, and code that goes around them gets a warning.
    pub signature: String,
    /// Items that include a `main`. A path that starts with `solver::` leads into the module.
    pub template: String,
    /// Where the template came from, for messages.
    pub template_path: PathBuf,
}

/// How much library code a bundle carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pruning {
    /// Only what the solver can reach.
    Pruned,
    /// Every crate that the solver names, whole.
    Whole,
}

/// How a bundle is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    Readable,
    /// The same tokens, with no comments and as few blanks as they allow.
    Minified,
}

/// What a bundle says about the licences of third-party code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Notices {
    /// Name, version, SPDX expression, copyright lines and address.
    #[default]
    Short,
    /// The short notice and the text of each licence file.
    Full,
}

/// A Rust edition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Edition {
    #[serde(rename = "2015")]
    E2015,
    #[serde(rename = "2018")]
    E2018,
    #[serde(rename = "2021")]
    E2021,
    #[serde(rename = "2024")]
    E2024,
}

impl Edition {
    pub const ALL: [Self; 4] = [Self::E2015, Self::E2018, Self::E2021, Self::E2024];

    /// The value of rustc's `--edition`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::E2015 => "2015",
            Self::E2018 => "2018",
            Self::E2021 => "2021",
            Self::E2024 => "2024",
        }
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// One version of a package on crates.io.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Release {
    /// The package's name, such as `ac-library-rs`.
    pub name: String,
    /// A whole version, or its first one or two numbers.
    pub version: String,
}
