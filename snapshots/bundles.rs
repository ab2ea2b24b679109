//! Compares the bundle of every finished solver with `ID/SOLVER.snap` in this folder.
//!
//! `cargo insta test --review` shows each changed bundle and asks whether to accept it.
//! This test lives here because cargo-insta looks for snapshots next to a target's source.

use std::path::Path;
use std::process::Command;

#[test]
fn every_bundle_matches_its_snapshot() {
    let problems = finished_problems();
    assert!(!problems.is_empty());
    for (id, solvers) in problems {
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(repository().join("snapshots").join(&id));
        settings.set_prepend_module_to_snapshot(false);
        for solver in solvers {
            let bundle = solder(&["bundle", &id, "--solver", &solver]);
            settings.bind(|| insta::assert_snapshot!(solver, bundle));
        }
    }
}

/// Strangers read kit in every submission.
#[test]
fn the_smallest_bundle_stays_small() {
    for (flags, limit) in [
        (&[][..], 20_000),
        (&["--features=solder-kit/plain"], 10_000),
    ] {
        let bundle = solder(&[&["bundle", "1697", "--no-check"], flags].concat());
        assert!(bundle.len() <= limit, "{flags:?}: {} bytes", bundle.len());
    }
}

/// insta sees only the snapshots that a test asks for.
#[test]
fn every_snapshot_has_a_solver() {
    let output = command().arg("snapshot").output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    let is_left_over = |line: &&str| line.ends_with(".snap has lost its solver");
    let left_over: Vec<_> = report.lines().filter(is_left_over).collect();
    assert!(
        left_over.is_empty(),
        "delete these snapshots: {left_over:#?}"
    );
    // A report that was cut short proves nothing. Changed bundles are the other test's business.
    let stderr = String::from_utf8_lossy(&output.stderr);
    let is_complete = match output.status.code() {
        Some(0) => true,
        Some(1) => stderr.contains("snapshots that differ from their bundles"),
        _ => false,
    };
    assert!(is_complete, "solder snapshot: {}\n{stderr}", output.status);
}

/// The id and the solvers of each problem that `solder list` shows as done.
fn finished_problems() -> Vec<(String, Vec<String>)> {
    let table = solder(&["list"]);
    let problem = |row: &str| {
        // At least two spaces separate the columns.
        let cells = row
            .split("  ")
            .map(str::trim)
            .filter(|cell| !cell.is_empty());
        match cells.collect::<Vec<_>>()[..] {
            [id, "done", _judge, solvers, ..] => Some((
                id.to_owned(),
                solvers.split(", ").map(String::from).collect(),
            )),
            _ => None,
        }
    };
    table.lines().filter_map(problem).collect()
}

/// Runs solder, and returns its stdout.
fn solder(arguments: &[&str]) -> String {
    let output = command().args(arguments).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "solder {arguments:?}: {stderr}");
    String::from_utf8(output.stdout).unwrap()
}

fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_solder"));
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("snapshots");
    command
        .current_dir(repository())
        .env("SOLDER_CACHE_DIR", cache)
        .env("NO_COLOR", "1");
    command
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap()
}
