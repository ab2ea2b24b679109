//! What a caller asks the bundler for.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// One bundling job. Start from [`Options::new`], and then set the fields that you need.
#[derive(Clone, Debug)]
pub struct Options {
    /// A binary's root, a loose file with a `main`, or a module of a package's library.
    pub file: PathBuf,
    /// How to start a library's module. Without it, the module needs a `main` of its own.
    pub entry: Option<EntryPoint>,
    /// If the judge has its own `main`: the items that it adds to the root, with any `main`. The
    /// bundle then has no `main`, and uses the judge's types in place of the user's copies.
    pub harness: Option<String>,
    pub stream_library: Option<&'static StreamLibrary>,
    pub named_files: NamedFiles,
    pub features: Features,
    pub destination: Destination,
    pub pruning: Pruning,
    pub shrinking: Shrinking,
    /// The flags that the judge gives rustc.
    pub judge_flags: Vec<String>,
    pub layout: Layout,
    pub notices: Notices,
    /// The editions that the judge offers, each with its compiler. Empty means any.
    pub compilers: BTreeMap<Edition, JudgeCompiler>,
    /// The packages that the judge provides. The bundle leaves them out.
    pub provided: Vec<JudgeCrate>,
    /// An item to explain in [`Bundle::why`](crate::Bundle::why), such as `Dsu::merge`.
    pub why: Option<String>,
    /// The `--cfg` flags that the caller may give rustc when it compiles the bundle. Code under
    /// them is kept, even in published crates, where an unknown flag counts as off.
    pub open_cfgs: Vec<String>,
    /// Finds the other programs in the solver's library, so that they need not be read.
    pub find_siblings: Option<FindSiblings>,
    /// Where answers from cargo and rustc are kept. It may be deleted at any time.
    pub cache_dir: PathBuf,
    /// Hears what the bundler is waiting for, once a bundle has taken a second.
    pub on_wait: Option<OnWait>,
    /// The user's folder. Its workspace may have a target whose file is outside the workspace.
    pub current_dir: Option<PathBuf>,
}

impl Options {
    /// A pruned, readable bundle for no judge in particular.
    pub fn new(file: impl Into<PathBuf>, cache_dir: impl Into<PathBuf>) -> Self {
        Self {
            file: file.into(),
            entry: None,
            harness: None,
            stream_library: None,
            named_files: NamedFiles::default(),
            features: Features::default(),
            destination: Destination::Judge,
            pruning: Pruning::Pruned,
            shrinking: Shrinking::Off,
            judge_flags: Vec::new(),
            layout: Layout::Readable,
            notices: Notices::Short,
            compilers: BTreeMap::new(),
            provided: Vec::new(),
            why: None,
            open_cfgs: Vec::new(),
            find_siblings: None,
            cache_dir: cache_dir.into(),
            on_wait: None,
            current_dir: None,
        }
    }

    /// The judge's edition that is nearest to `own`. Of two it is the newer, because rustc's lints
    /// help only with a move to a newer edition.
    pub(crate) fn edition_for(&self, own: Edition) -> Edition {
        let offered = self.compilers.keys().rev().copied();
        let distance = |&edition: &Edition| (edition as u8).abs_diff(own as u8);
        offered.min_by_key(distance).unwrap_or(own)
    }

    pub(crate) fn rust_minor_for(&self, edition: Edition) -> Option<u32> {
        self.compilers.get(&edition)?.rust_minor
    }

    pub(crate) fn rustc_for(&self, edition: Edition) -> Option<&Path> {
        self.compilers.get(&edition)?.rustc.as_deref()
    }
}

/// Where a bundle goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// Others can read it there, so `env!` gives no path and no password.
    Judge,
    /// It is never submitted, like a generator.
    ThisMachine,
}

/// What the judge compiles one edition with.
#[derive(Clone, Debug, Default)]
pub struct JudgeCompiler {
    /// Its version, as the 73 of 1.73. Newer syntax, and some newer names in std, are then errors.
    pub rust_minor: Option<u32>,
    /// The compiler to run in its place. The default is the one that cargo would use.
    pub rustc: Option<PathBuf>,
}

/// The `main` to add to a module that has none.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    /// The function that the module must have, such as `pub fn solve(out: &mut Writer)`.
    pub signature: String,
    /// Items that include a `main`. A path that starts with `solver::` leads into the module.
    pub template: String,
    /// Where the template came from, for messages.
    pub template_path: PathBuf,
}

/// A library that buffers standard input and output. The items are given by their paths in it. An
/// older version of the library may lack some of them.
#[derive(Debug)]
pub struct StreamLibrary {
    /// The name of its package.
    pub package: &'static str,
    /// The texts of its files, before any edit by the user. They must be valid Rust.
    pub files: fn() -> Vec<&'static str>,
    /// The two types. `reader::stdin` and `writer::stdout` make them.
    pub reader: &'static str,
    pub writer: &'static str,
    /// The function that calls its argument with a reader and a writer.
    pub run: &'static str,
    /// The function through which the library's macros read.
    pub shared_input: &'static str,
    /// The macros that the solver's crate can call with no import.
    pub prelude: &'static [&'static str],
    /// The stand-ins for std's macros.
    pub print: &'static str,
    pub println: &'static str,
    /// A `println!` that also flushes.
    pub flushed_println: &'static str,
    pub dbg: &'static str,
    /// The stand-ins for std's functions. They flush first.
    pub exit: &'static str,
    pub stdout: &'static str,
    /// The `cfg` flag under which all threads share one output.
    pub threads_cfg: &'static str,
    /// The `cfg` flag that is set only for [`Destination::ThisMachine`].
    pub helper_cfg: &'static str,
    /// The remedies for a second reader, a second writer, and a missing stand-in.
    pub one_reader: &'static str,
    pub one_writer: &'static str,
    pub update: &'static str,
}

/// The files that replace the program's standard input and output. If the input file does not
/// exist when the program starts, both streams stay as they are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NamedFiles {
    /// It may have one `*`, which stands for any text. The newest file that matches is read.
    pub input: Option<String>,
    pub output: Option<String>,
}

impl NamedFiles {
    pub fn is_empty(&self) -> bool {
        self.input.is_none() && self.output.is_none()
    }

    /// A name under which the program finds its input.
    pub fn example_input(&self) -> Option<String> {
        Some(self.input.as_ref()?.replace('*', ""))
    }
}

/// The features of the solver's package, as cargo's flags choose them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Features {
    /// The values of `--features`, such as `fast` or `algo/fast`.
    pub named: Vec<String>,
    /// `--no-default-features`.
    pub without_defaults: bool,
}

/// A package from crates.io that the judge provides.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct JudgeCrate {
    /// The package's name, such as `ac-library-rs`.
    pub name: String,
    /// A whole version, or its first one or two numbers.
    pub version: String,
    /// The features that the judge turns on, besides the default ones. `None` if they are not
    /// known, and then only the default ones count.
    pub features: Option<Vec<String>>,
}

impl JudgeCrate {
    pub fn new(name: impl Into<String>, version: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            version: version.into(),
            features: None,
        }
    }
}

/// Takes words that follow "waiting for", such as "cargo to build proconio". It is called from
/// another thread, at most once for each slow step.
pub type OnWait = fn(&str);

/// Takes the text of a library's root file, and returns its [`Sibling`]s in order.
pub type FindSiblings = fn(&str) -> Vec<Sibling<'_>>;

/// A module at the root of the solver's library that is a program of its own. It is read only if a
/// path leads to it, or if the solver is in its folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sibling<'t> {
    /// The bytes of its `mod` line in the root file, with all its attributes.
    pub range: Range<usize>,
    pub module: &'t str,
    /// The name of its folder, which lies beside the root file.
    pub folder: &'t str,
}

/// How much library code a bundle carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pruning {
    /// Only what the solver can reach.
    Pruned,
    /// Every crate that the solver names, whole.
    Whole,
}

/// Whether a bundle also loses the code that rustc shows to be dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shrinking {
    Off,
    /// The bundle then depends on the version of rustc, and compiles only for its kind of processor.
    On,
}

/// How a bundle is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    Readable,
    /// The same tokens, with no comments and as little whitespace as they allow.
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

    /// The first release of Rust that has it, as the 85 of 1.85.
    pub fn since(self) -> u32 {
        match self {
            Self::E2015 => 0,
            Self::E2018 => 31,
            Self::E2021 => 56,
            Self::E2024 => 85,
        }
    }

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
