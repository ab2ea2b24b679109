//! What a large workspace costs: each command among 2,000 problems, against among five.

use anyhow::{Result, ensure};
use std::fmt::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::measure::Usage;
use crate::workspace::Workspace;
use crate::{measure, smoke, tools};

const SMALL: usize = 5;
const LARGE: usize = 2000;

struct Job {
    label: &'static str,
    command: &'static str,
    preparation: Preparation,
    rounds: usize,
}

/// What happens before each round, and is not timed.
#[derive(Clone, Copy)]
enum Preparation {
    Nothing,
    EditSolver,
    /// Runs this command, which is the opposite of the job's.
    Undo(&'static str),
}

const fn job(
    label: &'static str,
    command: &'static str,
    preparation: Preparation,
    rounds: usize,
) -> Job {
    Job {
        label,
        command,
        preparation,
        rounds,
    }
}

/// A job starts from the workspace that the one before it left.
const JOBS: &[Job] = {
    use Preparation::{EditSolver, Nothing, Undo};
    &[
        job("`bundle`", "bundle 1000", Nothing, 201),
        job("`test`", "test 1000", Nothing, 201),
        job("`test` after an edit", "test 1000", EditSolver, 11),
        job("`run`", "run 1000 --case 1", Nothing, 51),
        job("`submit`", "submit 1000", Nothing, 51),
        job("`list`", "list", Nothing, 21),
        job("`new`", "new 999", Undo("remove 999"), 21),
        job("`rename`", "rename 999 998", Undo("rename 998 999"), 21),
        job("`remove`", "remove 998", Undo("restore 998"), 21),
        job("`restore`", "restore 998", Undo("remove 998"), 21),
        job("`park`", "park 998", Undo("unpark 998"), 21),
        job("`unpark`", "unpark 998", Undo("park 998"), 21),
        job("`snapshot` of all", "snapshot --accept", Nothing, 3),
    ]
};

pub fn run() -> Result<()> {
    let solder = tools::solder()?;
    let scratch = tempfile::tempdir()?;
    let small = workspace_of(SMALL, &solder, &scratch.path().join("small"))?;
    let large = workspace_of(
        smoke::pick(LARGE, SMALL + 1),
        &solder,
        &scratch.path().join("large"),
    )?;
    let bundle =
        |workspace: &Workspace| tools::stdout_of(&mut workspace.command(&["bundle", "1000"]));
    ensure!(bundle(&small)? == bundle(&large)?, "the bundles differ");

    println!("Median wall ms; a ratio is the median of the rounds' ratios.\n");
    println!("| Command | Rounds | {SMALL} problems | {LARGE} problems | Ratio |");
    println!("|---|--:|--:|--:|--:|");
    for job in JOBS {
        let Job { label, rounds, .. } = *job;
        for workspace in [&small, &large] {
            tools::stdout_of(&mut command(workspace, job.command))?;
        }
        let [small, large] = measure::paired(rounds, [&small, &large], |space| job.time(space))?;
        let (few, many) = (small.median().wall_ms, large.median().wall_ms);
        let ratio = large.against(&small, |many, few| many.wall_ms / few.wall_ms);
        println!("| {label} | {rounds} | {few:.1} | {many:.1} | {ratio:.2} |");
    }
    Ok(())
}

impl Job {
    fn time(&self, workspace: &Workspace) -> Result<Usage> {
        match self.preparation {
            Preparation::Nothing => {}
            Preparation::EditSolver => workspace.edit("problems/1000/solution.rs")?,
            Preparation::Undo(words) => {
                tools::stdout_of(&mut command(workspace, words))?;
            }
        }
        let mut command = command(workspace, self.command);
        measure::run(command.stdout(Stdio::null()).stderr(Stdio::null()))
    }
}

fn command(workspace: &Workspace, words: &str) -> Command {
    workspace.command(&words.split(' ').collect::<Vec<_>>())
}

/// The measured problem is registered last, where it is dearest to find.
fn workspace_of(size: usize, solder: &Path, root: &Path) -> Result<Workspace> {
    let workspace = Workspace::init(solder, root)?;
    let solver = fs_err::read_to_string(workspace.path("templates/solvers/plain.rs"))?;
    let mut list = String::new();
    for id in (10_001..10_000 + size).chain([1000]) {
        for (name, text) in [
            ("problem.toml", "judge = 'boj'\nsolver = 'solution'\n"),
            ("mod.rs", "pub mod solution;\n"),
            ("solution.rs", &solver),
            ("samples/1.in", "7\n"),
            ("samples/1.out", "7\n"),
        ] {
            workspace.write(&format!("problems/{id}/{name}"), text)?;
        }
        writeln!(list, "\n#[path = \"{id}/mod.rs\"]\npub mod p{id};")?;
    }
    workspace.write("problems/lib.rs", list)?;
    workspace.write("solder.toml", "submit-command = 'true'\n")?;
    Ok(workspace)
}
