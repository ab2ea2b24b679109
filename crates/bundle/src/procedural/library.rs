//! Makes the copy of a macro crate that can record its calls, and replay them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bumpalo::Bump;
use serde::{Deserialize, Serialize};
use solder_toolchain::{Cache, Links, Overlay, Reading, Rustc, Stamp, Toolchain};
use solder_toolchain::{compile_macros, macros_file};
use walkdir::{DirEntry, WalkDir};

use super::exports::declarations;
use super::recording::Failure;
use crate::limits::MACRO_SECONDS;
use crate::project::{Origin, Package, Project, Target};
use crate::source::Error;
use crate::syntax::file::read_source;
use crate::syntax::lex::lex;

/// The minor version of Rust in which a macro can first ask where a token is.
const OLDEST_RUST: u32 = 88;

const RECORDER: &str = "solder_recorder";

/// The source of that crate. See `probed` in the recorder for `probe`.
const RECORDER_SOURCE: &str = concat!(
    "mod log {\n",
    include_str!("log.rs"),
    "} mod recorder {\n",
    include_str!("recorder.rs"),
    "} pub use recorder::*;
    #[macro_export] macro_rules! probe {
        ($id:tt $output:tt $([$number:tt $($tree:tt)*])*) => {
            ::solder_macros::solder_groups! { $id $output $([$number $([$tree])*])* }
        }
    }"
);

const ADDED_TO_ROOT: &str = "
extern crate solder_recorder;
#[proc_macro] pub fn solder_groups(input: solder_recorder::Stream) -> solder_recorder::Stream {
    solder_recorder::record_groups(input)
}
";

/// The dependencies of a macro that are known to read nothing by themselves.
const SYNTAX_CRATES: [&str; 3] = ["proc_macro2", "quote", "syn"];

pub struct Library {
    /// The name of its crate.
    pub(super) name: String,
    pub file: PathBuf,
    pub(super) reads: Reads,
    recorder: PathBuf,
}

/// What the output of a macro may depend on. rustc does not know, so this is read from the source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Reads {
    OnlyCode,
    Variables,
    /// Files, or other programs.
    Anything,
}

/// What cargo made of a crate that the user can edit.
#[derive(Serialize, Deserialize)]
struct LocalBuild {
    file: Stamp,
    /// `None` if only cargo can tell whether the crate has changed.
    sources: Option<Vec<Stamp>>,
}

impl LocalBuild {
    fn of(
        project: &Project,
        package: &Package,
        target: &Target,
        cache: &Cache,
    ) -> Result<Self, Error> {
        let (Overlay { texts, unchanged }, _) = recording_copy(package, target)?;
        let has_other_inputs =
            package.build_script.is_some() || texts.values().any(|text| text.contains("env!"));
        let code = texts
            .into_keys()
            .map(|path| Stamp::take(path, Reading::Content));
        let data = unchanged.into_iter().filter(|path| !path.is_dir());
        let sources = code
            .chain(data.map(|path| Stamp::take(path, Reading::Modified)))
            .collect();
        let build = project.build_macros(package, cache)?;
        let is_simple = !has_other_inputs && !build.arguments.iter().any(links_unknown_crate);
        Ok(Self {
            file: Stamp::take(build.file, Reading::Content),
            sources: is_simple.then_some(sources),
        })
    }
}

impl Library {
    pub fn of(project: &Project, package: &Package, cache: &Cache) -> Result<Self, Failure> {
        let toolchain =
            Toolchain::of(&project.own().dir, cache).map_err(|error| not_built(error.into()))?;
        if toolchain
            .minor_version()
            .is_some_and(|minor| minor < OLDEST_RUST)
        {
            return Err(Failure::OldRust {
                found: toolchain.version().into(),
                needed: format!("1.{OLDEST_RUST}"),
            });
        }
        let what = format!("cargo to build the macros of {}", package.name);
        let build = || Self::build(project, package, cache, &toolchain);
        project
            .progress
            .waiting_for(&what, build)
            .map_err(not_built)
    }

    fn build(
        project: &Project,
        package: &Package,
        cache: &Cache,
        toolchain: &Toolchain,
    ) -> Result<Self, Error> {
        let target = (package.library.as_ref()).expect("a package of macros has a library");
        let name = target.name.replace('-', "_");
        let recorder = recorder(toolchain, &package.dir, cache)?;
        let identity = (
            &package.id,
            &package.features,
            project.macro_identity(package),
        );
        let mut key = Cache::key(&("macros", identity, toolchain.description()));
        let is_local = package.origin == Origin::Local;
        if is_local {
            let is_reusable =
                |known: &LocalBuild| known.sources.as_deref().is_some_and(Stamp::all_hold);
            let build = || LocalBuild::of(project, package, target, cache);
            key = Cache::key(&(key, cache.memo(&key, is_reusable, build)?.file));
        }
        let (entry, reads) = cache.memo_folder(&key, |dir| {
            let build = project.build_macros(package, cache)?;
            let (overlay, mut reads) = recording_copy(package, target)?;
            if is_local && build.arguments.iter().any(links_unknown_crate) {
                reads = Reads::Anything;
            }
            let rustc = Rustc::new(&toolchain.rustc)
                .in_dir(&package.dir)
                .args(build.arguments)
                .args([
                    format!("--edition={}", target.edition),
                    format!("-Cmetadata={key}"),
                ])
                .linking(RECORDER, &recorder)
                .envs(build.env)
                .envs([("CARGO_CRATE_NAME", &name)]);
            compile_macros(rustc, &name, &target.root, &overlay, dir)?;
            Ok::<_, Error>(reads)
        })?;
        Ok(Self {
            file: macros_file(&name, &cache.hold(entry)),
            name,
            reads,
            recorder,
        })
    }

    /// Adds the crates that a macro's output names while it is recorded.
    pub(super) fn add_probe(&self, links: &mut Links) {
        links.named.insert(RECORDER.into(), self.recorder.clone());
        (links.named).insert("solder_macros".into(), self.file.clone());
    }
}

fn not_built(error: Error) -> Failure {
    Failure::NotBuilt(error.diagnostic.message)
}

/// The compiled crate that every copy links.
fn recorder(toolchain: &Toolchain, dir: &Path, cache: &Cache) -> Result<PathBuf, Error> {
    let key = Cache::key(&(RECORDER, toolchain.description()));
    let file = format!("lib{RECORDER}.rlib");
    let (entry, ()) = cache.memo_folder(&key, |out| {
        let limits = format!("mod limits {{ pub const MACRO_SECONDS: u64 = {MACRO_SECONDS}; }}");
        Rustc::new(&toolchain.rustc)
            .in_dir(dir)
            .arg(cache.text_file(&(limits + RECORDER_SOURCE))?)
            .args([
                "--crate-name",
                RECORDER,
                "--crate-type=rlib",
                "--edition=2024",
            ])
            .args(["--cap-lints=allow", "-Cembed-bitcode=no"])
            .writing(&out.join(&file))
            .run_to_success()
    })?;
    Ok(cache.hold(entry).join(file))
}

fn links_unknown_crate(argument: &OsString) -> bool {
    let linked = argument
        .to_str()
        .and_then(|text| text.strip_prefix("--extern="));
    linked.is_some_and(|linked| {
        !linked
            .split('=')
            .take(1)
            .all(|name| SYNTAX_CRATES.contains(&name))
    })
}

/// The package's files, in which each macro is called through the recorder.
fn recording_copy(package: &Package, target: &Target) -> Result<(Overlay, Reads), Error> {
    // The root file is usually in the package's folder, but it does not have to be.
    let top = (package.dir.ancestors()).find(|dir| target.root.starts_with(dir));
    let is_source = |entry: &DirEntry| {
        let others = ["target", "tests", "benches", "examples", ".git"];
        entry.depth() == 0
            || !others.iter().any(|folder| entry.file_name() == *folder)
            || !entry.path().with_file_name("Cargo.toml").exists()
    };
    let entries = WalkDir::new(top.unwrap_or(&package.dir)).follow_links(true);
    let entries = entries.into_iter().filter_entry(is_source).flatten();
    let (mut overlay, mut reads) = (Overlay::default(), Reads::OnlyCode);
    for path in entries.map(DirEntry::into_path) {
        let is_code = path.extension().is_some_and(|extension| extension == "rs");
        if is_code && let Ok(text) = read_source(&path) {
            // `include_str!` and `#[path]` may lead out of the package.
            let above = text.split('"').filter(|text| text.starts_with("../"));
            (overlay.unchanged).extend(above.map(|name| path.with_file_name("").join(name)));
            if package.build_script.as_ref() != Some(&path) {
                reads = reads.max(signs_in(&text));
            }
            overlay.texts.insert(path, with_recording(&text));
        } else {
            overlay.unchanged.insert(path);
        }
    }
    let root = read_source(&target.root)?;
    (overlay.texts).insert(target.root.clone(), with_recording(&root) + ADDED_TO_ROOT);
    Ok((overlay, reads))
}

fn signs_in(text: &str) -> Reads {
    let has = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    let opens = has(&["fs::", "File::", "Command::", "read_to_string", "read_dir"]);
    if opens || has(&["exists()", ".is_file()", ".is_dir()", ".metadata()"]) {
        Reads::Anything
    } else if has(&["env::"]) {
        Reads::Variables
    } else {
        Reads::OnlyCode
    }
}

/// Moves the body of each macro into an inner function, and calls that through the recorder.
fn with_recording(text: &str) -> String {
    let arena = Bump::new();
    let Some(Ok(tokens)) = text.contains("proc_macro").then(|| lex(&arena, text, 0)) else {
        return text.to_owned();
    };
    let stream = "::solder_recorder::Stream";
    let mut changed = String::new();
    let mut copied = 0;
    for declaration in declarations(tokens) {
        let (start, end) = (
            declaration.parameters.lo as usize,
            declaration.body.hi as usize,
        );
        let (Some(before), Some(brackets)) =
            (text.get(copied..start), declaration.attribute.tokens.last())
        else {
            continue;
        };
        let (parameters, [arguments, copies]) = match declaration.attribute.meta.name() {
            "proc_macro_attribute" => (
                format!("a: {stream}, b: {stream}"),
                ["a, b", "a.clone(), b.clone()"],
            ),
            _ => (format!("a: {stream}"), ["a", "a.clone()"]),
        };
        let name = String::from_iter(declaration.name.iter().map(|token| token.spelling()));
        let (original, attribute) = (
            &text[start..end],
            &text[brackets.lo as usize..brackets.hi as usize],
        );
        changed += &format!(
            "{before}({parameters}) -> {stream} {{ fn solder_original{original} \
             let called = ::solder_recorder::Macro {{ krate: module_path!(), \
             declaration: stringify!{attribute}, function: stringify!({name}) }}; \
             ::solder_recorder::run(called, &[{copies}], || solder_original({arguments})) }}"
        );
        copied = end;
    }
    changed + &text[copied..]
}
