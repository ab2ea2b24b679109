//! The ways to compile a solver.

use std::env;
use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use solder_bundle::{Shrinking, Source, UNOPTIMISED};
use solder_toolchain::Toolchain;

use super::Bundle;
use super::bundling::DEBUG_CFG;
use crate::config::profile::Profile;
use crate::workspace::target::Target;

/// How to compile a solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub purpose: Purpose,
    pub code: Code,
    pub symbols: Symbols,
    /// Whether kit's `debug!` prints.
    pub debug_prints: bool,
    /// What a flag says about shrinking the bundle.
    pub shrinking: Option<Shrinking>,
}

/// What a build is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Solver,
    /// A solver that runs so often that it must start fast.
    Stress,
    /// Another build of a solver whose source has been checked already.
    Rerun,
    /// A checker, an interactor, a generator or a reference. The judge never compiles these.
    Helper,
}

/// The machine code of a build. Every kind but `Release` reuses the work of the last build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// One file and the judge's flags.
    Release,
    /// Not optimised, with overflow checks. It is for small cases.
    Quick,
    /// The judge's flags. rustc optimises it in smaller units, so its speed may differ.
    Optimised,
    /// `Optimised`, with overflow checks and debug assertions.
    Checked,
    /// Not optimised, with overflow checks and debug assertions.
    Debug,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbols {
    /// The same code then links faster, and takes a tenth of the space in the cache.
    None,
    /// Functions and lines, for a backtrace or a profiler.
    Lines,
    /// Variables too, and the paths of the user's own files.
    Debugger,
}

impl Recipe {
    /// Exactly the judge's build.
    pub const SUBMIT: Self = Self::release(Purpose::Solver);

    pub const fn release(purpose: Purpose) -> Self {
        Self {
            purpose,
            code: Code::Release,
            symbols: Symbols::None,
            debug_prints: false,
            shrinking: None,
        }
    }

    /// The recipe that suits this bundle.
    pub(super) fn adjusted_for(mut self, bundle: &Bundle, target: &Target) -> Self {
        // The source does not include a judge's `main`.
        let needs_judges_build = bundle.harness.is_some() || has_own_unsafe_code(bundle, target);
        if matches!(self.code, Code::Quick | Code::Optimised) && needs_judges_build {
            self.code = Code::Release;
        }
        if self.code == Code::Quick && could_notice_a_quick_build(bundle) {
            self.code = Code::Optimised;
        }
        // The build is then the same as the judge's, and they can share a place in the cache.
        if self.code == Code::Release && !has_debug_prints(bundle) {
            self.debug_prints = false;
        }
        self
    }

    /// Whether the source may be compiled in the place of the bundle.
    pub(super) fn suits(self, source: &Source) -> bool {
        // No fix keeps the behaviour of code that moves to an older edition.
        let moves_down = (source.editions().iter()).any(|&edition| edition > source.edition());
        self.code != Code::Release && (!moves_down || self.symbols == Symbols::Debugger)
    }

    /// Whether a run takes the time and the memory that it would take on the judge.
    pub fn is_exact(self) -> bool {
        self.code == Code::Release && !self.debug_prints
    }

    /// The flags that suit every crate of the source, and the bundle too.
    pub(super) fn flags(self, profile: Option<&Profile>, toolchain: &Toolchain) -> Vec<String> {
        const OVERFLOWS: &str = "-Coverflow-checks=on";
        const ASSERTIONS: &str = "-Cdebug-assertions=on";
        // An incremental build has up to 256, and each is a file to copy, to check and to link.
        const FEW_UNITS: &str = "-Ccodegen-units=12";
        let mut words = match profile {
            Some(profile) => profile.flags.iter().map(String::as_str).collect(),
            None => vec!["-O"],
        };
        if self.debug_prints {
            words.extend(["--cfg", DEBUG_CFG]);
            words.extend(["--cfg", super::kit::UNREAD_NOTE_CFG]);
        }
        match self.code {
            Code::Release | Code::Optimised => {}
            Code::Quick => {
                let assertions = judges_assertions(&words);
                words.extend([OVERFLOWS, assertions, UNOPTIMISED, FEW_UNITS]);
            }
            Code::Checked => words.extend([OVERFLOWS, ASSERTIONS]),
            Code::Debug => words.extend([OVERFLOWS, ASSERTIONS, UNOPTIMISED]),
        }
        words.extend(match self.symbols {
            Symbols::None => toolchain.can_strip().then_some("-Cstrip=symbols"),
            Symbols::Lines => Some("-Cdebuginfo=1"),
            Symbols::Debugger => Some("-Cdebuginfo=2"),
        });
        words.extend(toolchain.stack_argument());
        if self.symbols == Symbols::Lines && matches!(self.code, Code::Optimised | Code::Checked) {
            // LLVM would merge the panics of a function into one call, which then has no line.
            words.push("-Cllvm-args=-simplifycfg-sink-common=false");
        }
        words.into_iter().map(String::from).collect()
    }
}

/// The flag that leaves debug assertions as the judge's flags have them. Unless a flag names them,
/// rustc turns them on in a build that is not optimised.
fn judges_assertions(flags: &[&str]) -> &'static str {
    let option = |name: &str| {
        let mut options = flags.iter().rev().map(|flag| flag.trim_start_matches("-C"));
        options.find_map(|option| option.strip_prefix(name))
    };
    let is_on = match (option("debug-assertions"), option("opt-level")) {
        (Some(value), _) => !matches!(value, "=off" | "=no" | "=n" | "=false"),
        (None, Some(level)) => level == "=0",
        (None, None) => !flags.contains(&"-O"),
    };
    match is_on {
        true => "-Cdebug-assertions=on",
        false => "-Cdebug-assertions=off",
    }
}

/// All of rustc's arguments for a bundle.
pub(super) fn arguments(
    bundle: &Bundle,
    flags: &[String],
    toolchain: &Toolchain,
) -> Result<Vec<OsString>> {
    let mut arguments: Vec<OsString> = vec!["--edition".into(), bundle.edition.as_str().into()];
    arguments.extend(flags.iter().map(OsString::from));
    // Only the judge's real `main` calls the solver.
    arguments.extend(bundle.harness.is_some().then(|| "-Adead_code".into()));
    arguments.extend(bundle.provided.link_arguments(toolchain)?);
    Ok(arguments)
}

pub fn has_debug_prints(bundle: &Bundle) -> bool {
    bundle.source.contains(DEBUG_CFG)
}

/// Wrong `unsafe` code can give another answer in another build. Only the solver's folder counts:
/// libraries are trusted.
fn has_own_unsafe_code(bundle: &Bundle, target: &Target) -> bool {
    let folder = target.file.parent().unwrap_or(&target.file);
    bundle.source_map.has_word_from("unsafe", folder)
}

/// Code that watches the clock gets less done without optimisation. And code that handles panics
/// could hide the one from an overflow check.
fn could_notice_a_quick_build(bundle: &Bundle) -> bool {
    let words = [
        "Instant",
        "SystemTime",
        "_rdtsc",
        "catch_unwind",
        "set_hook",
    ];
    let anywhere = Path::new("");
    (words.iter()).any(|word| bundle.source_map.has_word_from(word, anywhere))
}

/// The value of `RUST_BACKTRACE`, if it asks for a backtrace.
pub fn wanted_backtrace() -> Option<OsString> {
    env::var_os("RUST_BACKTRACE").filter(|value| value != "0" && !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::judges_assertions;

    #[test]
    fn a_quick_build_has_debug_assertions_only_if_the_judge_does() {
        let is_on =
            |flags: &str| judges_assertions(&Vec::from_iter(flags.split(' '))).ends_with("=on");
        for flags in ["-O", "-C opt-level=3", "-Cdebug-assertions=no"] {
            assert!(!is_on(flags), "{flags}");
        }
        for flags in ["--cfg judge", "-Copt-level=0", "-O -C debug-assertions"] {
            assert!(is_on(flags), "{flags}");
        }
    }
}
