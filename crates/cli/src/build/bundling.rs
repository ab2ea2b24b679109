//! From a target to its bundle. This is the only place that calls the bundler.

use std::path::Path;

use annotate_snippets::Level;
use anyhow::Result;
use solder_bundle::{
    Cause, Destination, Diagnostic, Edition, EntryPoint, JudgeCompiler, Layout, Options, Proof,
    Pruning, PublicItem, Shrinking, Source,
};

use super::Bundle;
use super::toolchain::{self, say_once};
use crate::config::profile::Profile;
use crate::ui::{self, Blame, Failure, Message, SourceLine, report, text};
use crate::workspace::target::Target;
use crate::workspace::{Workspace, modules};
use crate::{cache, files};

/// The `cfg` flag that turns on `kit`'s `debug!`.
pub const DEBUG_CFG: &str = "solder_debug";

pub const KEPT_WHOLE: &str = "the bundle has its libraries whole, because it is not right without \
                              their unused code; the fault is solder's, so please report it";

/// At best, shrinking and minifying together make a real bundle 6 times smaller. A bundle that is
/// more times over the limit than this will not fit, and shrinking it can take minutes.
const MAX_GAIN: usize = 10;

/// What flags can change about a bundle. The default is pruned and readable.
#[derive(Clone, Debug)]
pub struct BundleOptions {
    pub layout: Layout,
    pub pruning: Pruning,
    /// `None` leaves it to the `shrink` key. Without that, a bundle is shrunk if it is too large.
    pub shrinking: Option<Shrinking>,
    /// The item that `--why` asks about.
    pub why: Option<String>,
    pub destination: Destination,
}

impl Default for BundleOptions {
    fn default() -> Self {
        Self {
            layout: Layout::Readable,
            pruning: Pruning::Pruned,
            shrinking: None,
            why: None,
            destination: Destination::Judge,
        }
    }
}

impl BundleOptions {
    /// A helper is never submitted, so it may be large, and may hold paths.
    pub fn for_helpers() -> Self {
        Self {
            destination: Destination::ThisMachine,
            ..Self::default().unshrunk()
        }
    }

    /// Such a bundle does not depend on the version of rustc.
    pub fn unshrunk(self) -> Self {
        Self {
            shrinking: Some(Shrinking::Off),
            ..self
        }
    }
}

/// Bundles a target for its judge. If that needs shrinking, it says so.
pub fn bundle(target: &Target, options: &BundleOptions) -> Result<Bundle> {
    bundle_and_tell(target, options, say_once)
}

/// The same, for a bundle that is only measured.
pub fn bundle_quietly(target: &Target, options: &BundleOptions) -> Result<Bundle> {
    bundle_and_tell(target, options, drop)
}

/// As [`bundle`], and `compile` can then build the source instead. `start` may begin that earlier.
pub fn bundle_and_compile<T: Send>(
    target: &Target,
    options: &BundleOptions,
    start: impl FnOnce(&Source) + Send,
    compile: impl FnOnce(Bundle, &Source) -> Result<T> + Send,
) -> Result<T> {
    let compiled = solder_bundle::make_and_compile(
        &first_request(target, options)?,
        start,
        |first, source| compile(fitted(first, target, options, say_once)?, source),
    );
    compiled.map_err(failure)?
}

fn bundle_and_tell(target: &Target, options: &BundleOptions, tell: fn(String)) -> Result<Bundle> {
    let first = solder_bundle::make(&first_request(target, options)?).map_err(failure)?;
    fitted(first, target, options, tell)
}

/// If the size matters, the first bundle is not shrunk, so that it can be measured.
fn first_request(target: &Target, options: &BundleOptions) -> Result<Options> {
    let mut request = request(target, options)?;
    if size_to_reach(target, options).is_none() {
        request.shrinking = chosen_shrinking(target, options).unwrap_or(Shrinking::Off);
    }
    Ok(request)
}

/// The judge's limit, unless shrinking is switched off.
fn size_to_reach<'t>(target: &'t Target, options: &BundleOptions) -> Option<(&'t Profile, usize)> {
    let profile = target.profile.as_ref()?;
    let may_shrink = chosen_shrinking(target, options) != Some(Shrinking::Off);
    Some((profile, profile.source_limit.filter(|_| may_shrink)?))
}

/// Shrinks the first bundle, if that is needed or asked for.
fn fitted(
    bundle: Bundle,
    target: &Target,
    options: &BundleOptions,
    tell: fn(String),
) -> Result<Bundle> {
    let Some((profile, limit)) = size_to_reach(target, options) else {
        return Ok(bundle);
    };
    let chosen = chosen_shrinking(target, options);
    let (unit, judge, name) = (profile.source_unit, &profile.name, target.name());
    let size = unit.measure(&bundle.source);
    if is_too_large_to_shrink(size, limit) {
        tell(format!(
            "did not shrink the bundle of {name}, because it is more than {MAX_GAIN} times as large as {judge} takes"
        ));
        return Ok(bundle);
    }
    if chosen.is_none() && size <= limit {
        return Ok(bundle);
    }
    let mut request = request(target, options)?;
    request.shrinking = Shrinking::On;
    let shrunk = solder_bundle::make(&request).map_err(failure)?;
    if chosen.is_none() && shrunk.shrinking == Shrinking::On {
        let smaller = unit.measure(&shrunk.source);
        let reason = if smaller > limit {
            "which is still too large:"
        } else {
            "because"
        };
        let [size, smaller, limit] = [size, smaller, limit].map(text::grouped);
        tell(format!(
            "shrank the bundle of {name} from {size} to {smaller} {unit}, {reason} {judge} takes only {limit}"
        ));
    }
    Ok(shrunk)
}

pub fn is_too_large_to_shrink(size: usize, limit: usize) -> bool {
    size > limit.saturating_mul(MAX_GAIN)
}

/// What the flags or the key say. `None` if the size of the bundle decides.
pub fn chosen_shrinking(target: &Target, options: &BundleOptions) -> Option<Shrinking> {
    let key = target
        .workspace
        .as_ref()
        .and_then(|found| found.settings.shrink);
    let by_key = key.map(|is_on| if is_on { Shrinking::On } else { Shrinking::Off });
    match options.pruning {
        Pruning::Pruned => options.shrinking.or(by_key),
        Pruning::Whole => Some(Shrinking::Off),
    }
}

/// Asks rustc whether `bundle` is the same program as the target's source.
pub fn prove(target: &Target, options: &BundleOptions, bundle: &Bundle) -> Result<Proof> {
    solder_bundle::prove(bundle, &request(target, options)?).map_err(|mut error| {
        error.diagnostic.remedy += "\n`solder bundle --no-check` skips the proof";
        failure(error)
    })
}

/// Asks rustc whether the judge compiles a bundle of the target that was stored earlier.
pub fn check_stored(source: &str, target: &Target) -> Result<(Proof, Edition)> {
    solder_bundle::check_stored(source, &request(target, &BundleOptions::default())?)
        .map_err(failure)
}

fn request(target: &Target, options: &BundleOptions) -> Result<Options> {
    let cache = cache::open()?;
    let mut request = Options::new(&target.file, cache.dir());
    request.layout = options.layout;
    request.pruning = options.pruning;
    request.destination = options.destination;
    request.why.clone_from(&options.why);
    request.entry = entry(target)?;
    request.named_files.clone_from(&target.named_files);
    request.features.clone_from(&target.features);
    request.stream_library = Some(&super::kit::STREAMS);
    request.open_cfgs = vec![DEBUG_CFG.into()];
    request.on_wait = Some(|what| report::status("Waiting", format_args!("for {what}")));
    request.current_dir = std::env::current_dir().ok();
    request.find_siblings = Some(modules::problems_as_written);
    if let Some(workspace) = &target.workspace {
        request.notices = workspace.settings.notices;
    }
    if let Some(profile) = &target.profile {
        request.harness.clone_from(&profile.harness);
        request.judge_flags.clone_from(&profile.flags);
        request.provided.clone_from(&profile.crates);
        for provided in &mut request.provided {
            provided.features = profile.features.get(&provided.name).cloned();
        }
        for edition in profile.editions() {
            let compiler = JudgeCompiler {
                rust_minor: profile.rust(edition).map(|version| version.minor),
                rustc: toolchain::judges_rustc(profile, edition, &cache),
            };
            request.compilers.insert(edition, compiler);
        }
    }
    Ok(request)
}

/// The public items of the `problems` crate, and of the local crates that it depends on.
pub fn public_items(workspace: &Workspace) -> Result<Vec<PublicItem>> {
    let root = workspace.problems_dir().join("lib.rs");
    let mut request = Options::new(root, cache::open()?.dir());
    request.find_siblings = Some(modules::problems_as_written);
    solder_bundle::public_items(&request).map_err(failure)
}

fn failure(error: solder_bundle::Error) -> anyhow::Error {
    let blame = match error.cause {
        Cause::Source | Cause::Refused => Blame::Solver,
        Cause::Environment => Blame::Setup,
    };
    let message = message(&error.diagnostic);
    anyhow::Error::new(Failure { blame, message })
}

/// The workspace's `templates/main.rs`, which starts a solver that has no `main`.
fn entry(target: &Target) -> Result<Option<EntryPoint>> {
    let Some(workspace) = &target.workspace else {
        return Ok(None);
    };
    let template_path = workspace.entry_template();
    match (&target.problem, template_path.exists()) {
        (Some(_), false) => Err(ui::failure(
            format!("{} is missing", ui::shown(&template_path)),
            "restore it, or copy it from a workspace that `solder init` has just made",
        )),
        // A plain cargo project may have a solder.toml for its settings, and no templates.
        (None, false) => Ok(None),
        (None, true) if !target.file.starts_with(&workspace.root) => Ok(None),
        (_, true) => Ok(Some(EntryPoint {
            signature: "pub fn solve(input: &mut Input, out: &mut Output)".into(),
            template: files::read(&template_path)?,
            template_path,
        })),
    }
}

/// Refuses to write over a file that the bundle was made from.
pub fn check_not_a_source(output: &Path, bundle: &Bundle, target: &Target) -> Result<()> {
    let Ok(file) = solder_toolchain::canonical(output) else {
        return Ok(());
    };
    let mut sources = bundle.inputs.iter().chain([&target.file]);
    if sources.any(|source| solder_toolchain::canonical(source).is_ok_and(|source| source == file))
    {
        return Err(ui::failure(
            format!("{} is one of the bundle's own sources", ui::shown(output)),
            "write to another file",
        ));
    }
    Ok(())
}

/// The bundler's warnings, with colours, ready for stderr.
pub fn warnings(bundle: &Bundle) -> String {
    as_warnings(&bundle.warnings)
}

pub fn as_warnings(diagnostics: &[Diagnostic]) -> String {
    let render = |warning| report::render(Level::WARNING, &message(warning)) + "\n";
    diagnostics.iter().map(render).collect()
}

pub fn message(diagnostic: &Diagnostic) -> Message {
    let line = diagnostic.place.clone().map(|place| SourceLine {
        path: place.path,
        number: place.line,
        column: place.column,
        text: place.text,
        highlight: place.highlight,
    });
    Message {
        line,
        ..Message::new(&diagnostic.message, &diagnostic.remedy)
    }
}
