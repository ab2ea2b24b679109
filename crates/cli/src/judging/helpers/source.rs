//! From a flag, a key or a package to the source of a helper.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use solder_judge::Role;
use solder_toolchain::foreign::find_on_path;
use toml::Spanned;

use super::code::Code;
use super::{command, python};
use crate::config::words;
use crate::imported::{Import, Matching};
use crate::workspace::problem::Problem;
use crate::workspace::target::Target;
use crate::{files, ui, workspace};

/// Where a helper comes from.
#[derive(Clone)]
pub enum HelperSource {
    /// A Rust file, to bundle as a solver is.
    Rust(PathBuf),
    /// Source in another language. `arguments` come before solder's own, and it runs in `dir`.
    Foreign {
        code: Code,
        arguments: Vec<String>,
        dir: PathBuf,
    },
    Command {
        words: Vec<String>,
        dir: PathBuf,
    },
}

impl HelperSource {
    /// Uses the flag, then the key in `problem.toml`, then the file named after the role.
    pub fn choose(role: Role, flag: Option<&str>, target: &Target) -> Result<Option<Self>> {
        if let Some(typed) = flag {
            return Self::parse(role, typed, &workspace::current_dir()?, ui::failure).map(Some);
        }
        let Some(problem) = &target.problem else {
            return Ok(None);
        };
        if let Some(key) = problem.settings.helper(role) {
            let fail = |message, remedy| problem.settings_file.failure(key.span(), message, remedy);
            return Self::parse(role, key.get_ref(), &problem.dir, fail).map(Some);
        }
        let file = match role {
            // A `validator.rs` needs the key, because without it that module is a solver.
            Role::Validator => problem.foreign_file("validator"),
            _ => problem.helper_file(&role.to_string()),
        };
        Ok(file.and_then(|file| Self::of_path(&file, &[], &problem.dir)))
    }

    /// The checker that cargo-compete's tests name.
    pub fn imported_checker(target: &Target) -> Result<Option<Self>> {
        let imported = target.import.as_ref().map(Import::read).transpose()?;
        Ok(match imported.and_then(|problem| problem.matching) {
            Some(Matching::Checker { words, dir }) => Some(Self::Command { words, dir }),
            _ => None,
        })
    }

    /// The file or the folder that a package has for this role.
    pub fn of_package(role: Role, path: &Path) -> Result<Self> {
        let dir = if path.is_dir() {
            path
        } else {
            path.parent().unwrap_or(path)
        };
        Self::of_path(path, &[], dir)
            .filter(|_| path.exists())
            .ok_or_else(|| {
                let fault = if path.exists() {
                    "is not one program in C, C++, Python or Rust"
                } else {
                    "does not exist"
                };
                ui::failure(
                    format!("the package's {role} {} {fault}", ui::shown(path)),
                    format!("give a command that runs it with --{role}, and set --protocol"),
                )
            })
    }

    /// The flag and the key may also be the name of one of the problem's solvers.
    pub fn reference(flag: Option<&str>, target: &Target) -> Result<Option<Self>> {
        let is_name = |typed: &str| typed.chars().all(|c| c.is_alphanumeric() || c == '_');
        let is_solver = |problem: &Problem| {
            let key = problem.settings.reference.as_ref().map(Spanned::get_ref);
            key.is_none_or(|key| is_name(key) || problem.solver_file(Some(key)).is_ok())
        };
        let file = match (flag, target.problem.as_ref()) {
            (Some(name), Some(problem)) if is_name(name) && !Path::new(name).is_file() => {
                Some(problem.solver_file(Some(name))?)
            }
            (None, Some(problem)) if is_solver(problem) => {
                problem.reference_solver(&target.file)?
            }
            _ => return Self::choose(Role::Reference, flag, target),
        };
        Ok(file.map(Self::Rust))
    }

    /// `typed` is a source file, a folder of source or a command. Its paths start from `dir`.
    pub fn parse(
        role: Role,
        typed: &str,
        dir: &Path,
        fail: impl FnOnce(String, String) -> anyhow::Error,
    ) -> Result<Self> {
        // A file's name may contain spaces or backslashes, so it is not split into words.
        let words = if !typed.is_empty() && dir.join(typed).exists() {
            Some(vec![typed.to_owned()])
        } else {
            words::split(typed)
        };
        let fault = match words.as_deref() {
            None | Some([]) => "is empty, or has a quote that is not closed",
            Some(words @ [first, arguments @ ..]) => {
                let path = dir.join(first);
                let path = std::path::absolute(&path).unwrap_or(path);
                let is_on_path = || {
                    !path.is_file() && !first.contains(['/', '\\']) && find_on_path(first).is_some()
                };
                let is_command = is_python_script(&path) || is_on_path();
                match Self::of_path(&path, arguments, dir).filter(|_| !is_command) {
                    Some(source) if path.exists() => return Ok(source),
                    Some(_) => "does not exist",
                    None if path.is_dir() && !is_command => {
                        "is a folder, and not one program in C, C++, Python or Rust"
                    }
                    None => {
                        return Ok(Self::Command {
                            words: words.to_vec(),
                            dir: dir.to_owned(),
                        });
                    }
                }
            }
        };
        let remedy =
            format!("name a .rs, .cpp, .c or .py file, or a command such as \"java {role}.java\"");
        Err(fail(format!("the {role} `{typed}` {fault}"), remedy))
    }

    /// `None` if the path does not look like source.
    fn of_path(path: &Path, arguments: &[String], dir: &Path) -> Option<Self> {
        let (code, mut rust) = if path.is_dir() {
            (Code::of_folder(path), files::below(path))
        } else {
            (Code::of_file(path), vec![path.to_owned()])
        };
        rust.retain(|file| files::has_extension(file, "rs"));
        match (code, &rust[..]) {
            (Some(code), _) => Some(Self::Foreign {
                code,
                arguments: arguments.to_vec(),
                dir: dir.to_owned(),
            }),
            (None, [file]) if arguments.is_empty() => Some(Self::Rust(file.clone())),
            (None, _) => None,
        }
    }

    /// The user's files that it is made from. Only a bundle knows the other files of a Rust helper.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        match self {
            Self::Rust(file) => Ok(vec![file.clone()]),
            Self::Foreign { code, .. } => code.files(),
            Self::Command { words, dir } => Ok(command::files(words, dir)),
        }
    }
}

/// An executable file with a `#!` line chooses its own interpreter, such as PyPy.
fn is_python_script(file: &Path) -> bool {
    let mut start = [0; 2];
    python::is_source(file)
        && cfg!(unix)
        && find_on_path(&file.to_string_lossy()).is_some()
        && std::fs::File::open(file)
            .and_then(|mut file| file.read_exact(&mut start))
            .is_ok()
        && start == *b"#!"
}

impl fmt::Display for HelperSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rust(file) => f.write_str(&ui::shown(file)),
            Self::Foreign { code, .. } => f.write_str(&ui::shown(code.path())),
            Self::Command { words, .. } => write!(f, "`{}`", words.join(" ")),
        }
    }
}
