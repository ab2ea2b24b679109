//! Programs made of a few colliding names, whose bundles must print what cargo's build does.
//!
//! [`draft`] writes lines with no regard for whether they compile, and rustc weeds them. So
//! nothing here shares the bundler's idea of how names resolve.

mod draft;

use std::env;
use std::ops::Range;

use cargo_metadata::diagnostic::Diagnostic;
use kit::random::Random;

use crate::language::check;
use crate::project::Project;
use crate::run::{check_all, rustc, try_stdout_of};

/// The crates in build order, each with its root. Each depends on those before it.
const CRATES: [(&str, &str); 3] = [
    ("base", "base/src/lib.rs"),
    ("algo", "algo/src/lib.rs"),
    ("app", "src/main.rs"),
];

/// The fewer lines `main` prints, the more there is to prune.
const PROBES: usize = 4;

#[test]
fn a_few_programs() {
    check_seeds(0..4, |_, fault| fault);
}

#[test]
#[ignore = "takes minutes: run `just fuzz`"]
fn many_programs() {
    let seeds = env::var("SEEDS").unwrap_or("0..300".into());
    let (start, end) = seeds.split_once("..").expect("seeds such as 0..300");
    let seeds = start.parse().unwrap()..end.parse().unwrap();
    check_seeds(seeds, |program, _| program.shrink());
}

fn check_seeds(seeds: Range<u64>, explain: impl Fn(Program, String) -> String + Sync) {
    let jobs = seeds.map(|seed| (format!("seed {seed}"), seed)).collect();
    check_all(jobs, |seed| {
        let mut program = draft::program(Random::new(seed));
        program.weed();
        program.check().map_err(|fault| explain(program, fault))
    });
}

/// One whole item, or one statement of `main`.
#[derive(Clone)]
struct Line {
    file: String,
    text: String,
    role: Role,
}

#[derive(Clone, PartialEq, Eq)]
enum Role {
    /// Holds the program together, as a `mod` line does.
    Frame,
    /// If rustc rejects it, the fall-back takes its place: the same item, calling nothing.
    Item { fallback: Option<String> },
    /// Prints a value.
    Probe,
}

#[derive(Clone)]
struct Program {
    /// Those of one file stand together.
    lines: Vec<Line>,
}

impl Program {
    fn fixture(&self) -> String {
        let mut text = String::from("//- algo/Cargo.toml\n");
        text += "[dependencies]\nbase = { path = \"../base\" }\n";
        for file in self.lines.chunk_by(|a, b| a.file == b.file) {
            text += &format!("//- {}\n", file[0].file);
            text.extend(file.iter().map(|line| format!("{}\n", line.text)));
        }
        text
    }

    /// A fault comes with the program, as a case that can be saved in `tests/cases`.
    fn check(&self) -> Result<(), String> {
        let fixture = self.fixture();
        let printed = Project::new(&fixture).cargo_output();
        // rustc's lints miss some names that globs leave ambiguous, and solder must warn of those.
        let case = format!("may-decline: ambiguous\n{fixture}//- stdout\n{printed}");
        check(&case).map_err(|fault| format!("{fault}\n{case}"))
    }

    /// Drops what rustc rejects until it rejects nothing, and then all but a few probes.
    fn weed(&mut self) {
        let project = Project::new(&self.fixture());
        for (name, root) in CRATES {
            while let Err(errors) = type_check(&project, name, root) {
                assert!(self.drop_blamed(&errors), "no line to blame:\n{errors}");
                for file in self.lines.chunk_by(|a, b| a.file == b.file) {
                    let lines = file.iter().map(|line| format!("{}\n", line.text));
                    project.write(&file[0].file, lines.collect::<String>());
                }
            }
        }
        let mut probes = 0;
        self.lines.retain(|line| {
            probes += usize::from(line.role == Role::Probe);
            line.role != Role::Probe || probes <= PROBES
        });
    }

    /// Tells whether any line was to blame.
    fn drop_blamed(&mut self, errors: &str) -> bool {
        let blamed: Vec<_> = errors.lines().filter_map(blamed_line).collect();
        let mut found = false;
        for file in self.lines.chunk_by_mut(|a, b| a.file == b.file) {
            for (number, line) in (1..).zip(file) {
                if blamed.contains(&(line.file.clone(), number)) {
                    found |= line.retreat();
                }
            }
        }
        self.lines.retain(|line| !line.text.is_empty());
        found
    }

    /// Removes ever shorter runs of lines while the fault stays, and describes what is left.
    fn shrink(mut self) -> String {
        for length in [32, 16, 8, 4, 2, 1, 1] {
            for start in (0..self.lines.len()).step_by(length).rev() {
                let run = start..start + length;
                let mut smaller = self.clone();
                let mut indices = 0..;
                let mut is_in_run = || run.contains(&indices.next().unwrap());
                smaller
                    .lines
                    .retain(|l| !is_in_run() || l.role == Role::Frame);
                if smaller.lines.len() < self.lines.len() && smaller.still_fails() {
                    self = smaller;
                }
            }
        }
        self.check().expect_err("the fault comes and goes")
    }

    fn still_fails(&self) -> bool {
        let project = Project::new(&self.fixture());
        let compiles = |(name, root)| type_check(&project, name, root).is_ok();
        let prints = self.lines.iter().any(|line| line.role == Role::Probe);
        prints && CRATES.into_iter().all(compiles) && self.check().is_err()
    }
}

impl Line {
    /// Gives way to the fall-back, or to nothing. Tells whether the line changed.
    fn retreat(&mut self) -> bool {
        self.text = match &mut self.role {
            Role::Frame => return false,
            Role::Item { fallback } => fallback.take().unwrap_or_default(),
            Role::Probe => String::new(),
        };
        true
    }
}

/// The file and line of one of rustc's errors. Within a macro, it is the outermost call's.
fn blamed_line(json: &str) -> Option<(String, usize)> {
    let error: Diagnostic = serde_json::from_str(json).ok()?;
    let mut span = error.spans.into_iter().find(|span| span.is_primary)?;
    while let Some(expansion) = span.expansion {
        span = expansion.span;
    }
    Some((span.file_name, span.line_start))
}

fn type_check(project: &Project, name: &str, root: &str) -> Result<String, String> {
    let mut rustc = rustc();
    rustc.args([root, "--crate-name", name, "--edition=2021", "-L."]);
    rustc.args(["--emit=metadata", "--error-format=json", "-Awarnings"]);
    // rustc puts up with these only between crates, and means to stop.
    rustc.args(["-Dambiguous_glob_imports", "-Dambiguous_glob_reexports"]);
    rustc.args(root.ends_with("lib.rs").then_some("--crate-type=lib"));
    for (dependency, _) in CRATES.iter().take_while(|(other, _)| *other != name) {
        rustc.arg(format!("--extern={dependency}=lib{dependency}.rmeta"));
    }
    try_stdout_of(rustc.current_dir(project.path("")), "")
}
