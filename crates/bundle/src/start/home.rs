//! Works out which crate a file belongs to.

use std::path::{Path, PathBuf};

use crate::project::{Project, Target, TargetKind};
use crate::source::{Cause, Diagnostic, Error};
use crate::syntax::file::read_source;
use crate::syntax::lex::lex;

/// The crate that a solver is in.
#[derive(Clone)]
pub enum SolversCrate {
    /// The solver's file is the root of this binary.
    Binary(Target),
    /// The solver is a module of this library.
    Library(Target),
}

impl SolversCrate {
    pub fn of(file: &Path, project: &Project) -> Self {
        let is_file = |target: &Target| real_path(&target.root).is_ok_and(|root| root == file);
        match (&project.program, &project.own().library) {
            (Some(program), _) => Self::Binary(Target {
                root: file.to_owned(),
                ..program.clone()
            }),
            (None, Some(library)) if !is_file(library) => Self::Library(library.clone()),
            (None, _) => Self::Binary(unlisted_binary(file, project)),
        }
    }
}

/// The binaries that may have `file` as a module: each `main.rs` above it in its package.
pub fn binaries_around(file: &Path, project: &Project) -> Vec<Target> {
    let folders = file.ancestors().skip(1);
    let folders = folders.take_while(|folder| folder.starts_with(&project.own().dir));
    let roots = folders.map(|folder| folder.join("main.rs"));
    let roots = roots.filter(|root| root != file && root.is_file() && project.program.is_none());
    roots.map(|root| unlisted_binary(&root, project)).collect()
}

/// Makes a target for a binary that cargo does not list.
pub fn unlisted_binary(file: &Path, project: &Project) -> Target {
    Target {
        name: file
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        root: file.to_owned(),
        edition: project.own().edition,
        kind: TargetKind::Binary,
    }
}

/// Resolves the symbolic links in the path of `file`'s folder. If the file itself is a link, it is
/// not followed, because rustc does not follow it either. Nor is a link that leads out of the
/// package, because the file is still a module of that package.
pub fn real_path(file: &Path) -> Result<PathBuf, Error> {
    let resolve = || {
        let file = std::path::absolute(file)?;
        fs_err::metadata(&file)?;
        let real = solder_toolchain::canonical(file.parent().unwrap_or(&file))?
            .join(file.file_name().unwrap_or_default());
        let through_package = || {
            let package = file
                .ancestors()
                .find(|dir| dir.join("Cargo.toml").is_file())?;
            let rest = file.strip_prefix(package).ok()?;
            let package = solder_toolchain::canonical(package).ok()?;
            let leaves = !real.starts_with(&package) && rest.iter().all(|part| part != "..");
            leaves.then(|| package.join(rest))
        };
        Ok(through_package().unwrap_or(real))
    };
    resolve().map_err(|error: std::io::Error| {
        Diagnostic::new(error.to_string(), "check the path").blame(Cause::Environment)
    })
}

/// Whether a file has the tokens `fn main` outside any brackets. Macros are not expanded.
pub fn has_main(file: &Path) -> bool {
    let text = read_source(file).unwrap_or_default();
    let arena = bumpalo::Bump::new();
    let tokens = lex(&arena, &text, 0).unwrap_or_default();
    tokens
        .windows(2)
        .any(|pair| pair[0].is("fn") && pair[1].is("main"))
}
