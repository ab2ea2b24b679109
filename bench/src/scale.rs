//! What a large workspace costs: one problem's `bundle` and `test` among 2,000, against among five.

use anyhow::{Result, ensure};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{measure, tools};

const SMALL: usize = 5;
const LARGE: usize = 2000;
const GOAL: f64 = 1.2;

pub fn run() -> Result<()> {
    let solder = tools::solder()?;
    let scratch = tempfile::tempdir()?;
    let small = Workspace::new(&solder, &scratch.path().join("small"), SMALL)?;
    let large = Workspace::new(&solder, &scratch.path().join("large"), LARGE)?;
    let bundle = |workspace: &Workspace| tools::stdout_of(&mut workspace.command("bundle"));
    ensure!(bundle(&small)? == bundle(&large)?, "the bundles differ");

    println!(
        "Median CPU ms; a ratio is the median of the rounds' ratios, and its goal is {GOAL}.\n"
    );
    println!("| Command | Rounds | {SMALL} problems | {LARGE} problems | Ratio |");
    println!("|---|--:|--:|--:|--:|");
    for (label, command, edits, rounds) in [
        ("`bundle`", "bundle", false, 201),
        ("`test`, nothing changed", "test", false, 201),
        ("`test` after an edit", "test", true, 11),
    ] {
        for workspace in [&small, &large] {
            tools::stdout_of(&mut workspace.command(command))?;
        }
        let [small, large] = measure::paired(rounds, [&small, &large], |workspace| {
            if edits {
                workspace.edit()?;
            }
            measure::run(
                workspace
                    .command(command)
                    .stdout(Stdio::null())
                    .stderr(Stdio::null()),
            )
        })?;
        let (few, many) = (small.median().cpu_ms, large.median().cpu_ms);
        let ratio = small.times_faster_than(&large);
        println!("| {label} | {rounds} | {few:.2} | {many:.2} | {ratio:.2} |");
    }
    Ok(())
}

struct Workspace<'a> {
    solder: &'a Path,
    root: PathBuf,
}

impl<'a> Workspace<'a> {
    /// The measured problem is registered last, where it is dearest to find.
    fn new(solder: &'a Path, root: &Path, size: usize) -> Result<Self> {
        tools::stdout_of(Command::new(solder).arg("init").arg(root))?;
        let problems = root.join("problems");
        let solver = fs_err::read(root.join("templates/solvers/plain.rs"))?;
        let mut list = String::new();
        for id in (1..size)
            .map(|number| (10_000 + number).to_string())
            .chain(["1000".into()])
        {
            let dir = problems.join(&id);
            fs_err::create_dir_all(dir.join("samples"))?;
            fs_err::write(
                dir.join("problem.toml"),
                "judge = 'boj'\nsolver = 'solution'\n",
            )?;
            fs_err::write(dir.join("mod.rs"), "pub mod solution;\n")?;
            fs_err::write(dir.join("solution.rs"), &solver)?;
            fs_err::write(dir.join("samples/1.in"), "7\n")?;
            fs_err::write(dir.join("samples/1.out"), "7\n")?;
            writeln!(list, "\n#[path = \"{id}/mod.rs\"]\npub mod p{id};")?;
        }
        fs_err::write(problems.join("lib.rs"), list)?;
        let root = root.to_owned();
        Ok(Self { solder, root })
    }

    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(self.solder);
        command.args([name, "1000"]).current_dir(&self.root);
        command.env("SOLDER_CACHE_DIR", self.root.with_extension("cache"));
        command
    }

    fn edit(&self) -> Result<()> {
        let path = self.root.join("problems/1000/solution.rs");
        Ok(fs_err::write(
            &path,
            fs_err::read_to_string(&path)? + "// An edit.\n",
        )?)
    }
}
