use crate::sandbox::{Run, Sandbox, files_in, repository};

/// The snapshots of this repository. `just review` walks through those that differ.
#[test]
fn every_shipped_bundle_matches_its_snapshot() {
    let sandbox = Sandbox::empty();
    let solder = |arguments: &str| sandbox.solder_in(repository().to_str().unwrap(), arguments);
    // This finds the solvers that have no snapshot, and the snapshots that have no solver.
    solder("snapshot").exits(0);

    // It is the same check in insta's terms, and keeps the files in insta's format.
    let dir = repository().join("snapshots");
    let listed = solder("list").stdout;
    let is_done = |id| {
        listed
            .lines()
            .any(|row| row.split_whitespace().take(2).eq([id, "done"]))
    };
    let files = files_in(&dir);
    let names = files
        .keys()
        .filter_map(|name| name.strip_suffix(".snap")?.split_once('/'));
    for (id, solver) in names.filter(|(id, _)| is_done(id)) {
        let bundle = solder(&format!("bundle {id} --solver {solver}"))
            .exits(0)
            .stdout;
        insta::with_settings!({ snapshot_path => dir.join(id), prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(solver, bundle);
        });
    }
}

fn locked() -> Sandbox {
    let sandbox = Sandbox::workspace();
    sandbox.problem(
        "1",
        "",
        &[
            ("a", "pub fn main() { /* a */ }"),
            ("b", "pub fn main() { /* b */ }"),
        ],
    );
    sandbox.problem("2", "draft = true", &[("a", "pub fn main( {")]);
    sandbox
        .solder("snapshot")
        .exits(1)
        .prints("+++ snapshots/1/b.snap");
    sandbox.solder("snapshot --accept").exits(0);
    sandbox
}

#[test]
fn each_finished_solver_has_its_bundle_in_full() {
    let sandbox = locked();
    let files = files_in(&sandbox.path("snapshots"));
    assert!(files.keys().eq(["1/a.snap", "1/b.snap"]));
    assert!(files["1/a.snap"].ends_with(&sandbox.solder("bundle 1").stdout));
    sandbox.write(
        "snapshots/1/a.snap",
        format!("\u{feff}{}\r\n", files["1/a.snap"].replace('\n', "\r\n")),
    );
    sandbox.solder("snapshot").exits(0);
}

#[test]
fn a_review_takes_only_what_is_accepted() {
    let sandbox = locked();
    for name in ["a", "b"] {
        sandbox.write(
            &format!("problems/1/{name}.rs"),
            "pub fn main() { /* changed */ }",
        );
    }
    Run::of(&mut sandbox.command("snapshot --review"), "n\ny\n")
        .exits(1)
        .prints("changed");
    assert!(!sandbox.read("snapshots/1/a.snap").contains("changed"));
    assert!(sandbox.read("snapshots/1/b.snap").contains("changed"));
}

#[test]
fn a_snapshot_outlives_parking_but_not_its_solver() {
    let sandbox = locked();
    sandbox.solder("park 1").exits(0);
    sandbox.solder("snapshot --accept").exits(0);
    sandbox.solder("unpark 1").exits(0);
    sandbox.solder("snapshot").exits(0);

    fs_err::remove_file(sandbox.path("problems/1/b.rs")).unwrap();
    sandbox.write("problems/1/mod.rs", "pub mod a;");
    sandbox
        .solder("snapshot")
        .exits(1)
        .prints("b.snap has lost its solver");
    sandbox.solder("snapshot --accept").exits(0);
    assert!(!sandbox.path("snapshots/1/b.snap").exists());
}
