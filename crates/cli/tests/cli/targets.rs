use insta::assert_snapshot;

use crate::sandbox::Sandbox;

fn workspace() -> Sandbox {
    let sandbox = Sandbox::workspace();
    let modules = [
        ("quick", "pub fn main() { /* the quick one */ }"),
        ("brute", "pub fn main() { /* the brute one */ }"),
        (
            "helper",
            "// No fn solve here.\npub mod inner { pub fn solve() {} }",
        ),
        ("generator", "pub fn main() {}"),
    ];
    sandbox.problem("1697", "title = 'Hide and Seek'\njudge = 'boj'", &modules);
    sandbox.problem("200", "draft = true", &[("broken", "pub fn solve( {")]);
    sandbox
}

#[test]
fn list_shows_solvers_with_the_default_first() {
    assert_snapshot!(workspace().solder("list"), @r"
    exit 0
    --- stdout
    ID    STATE  JUDGE  SOLVERS       TITLE
    200   draft  -      broken
    1697  done   boj    quick, brute  Hide and Seek
    ");
}

#[test]
fn a_solver_goes_by_id_folder_or_path() {
    let sandbox = workspace();
    sandbox.write("problems/1697/samples/1.in", "");
    for (dir, arguments, which) in [
        ("templates", "1697", "quick"),
        ("", "problems/1697/", "quick"),
        ("problems/1697/samples", "", "quick"),
        ("problems/200", "1697 --solver brute", "brute"),
        ("problems/1697", "brute.rs", "brute"),
        ("..", "work/problems/1697/brute.rs", "brute"),
    ] {
        let run = sandbox.solder_in(dir, &format!("bundle {arguments}"));
        run.exits(0).prints(&format!("the {which} one"));
    }
}

#[test]
fn what_cannot_be_found_gets_a_way_out() {
    let sandbox = workspace();
    for (arguments, advice) in [
        ("1679", "did you mean `1697`?"),
        ("1697 --solver brut", "did you mean `brute`?"),
        ("1697 --solver ../200/broken", "choose `quick` or `brute`"),
        ("1697 --judge atcodr", "did you mean `atcoder`"),
        ("", "not a problem's folder"),
        ("nothing.rs", "there is no file nothing.rs"),
        (
            "problems/1697/quick.rs --solver brute",
            "leave out --solver",
        ),
    ] {
        let run = sandbox.solder(&format!("bundle {arguments}"));
        assert_eq!(run.exits(2).says(advice).stdout, "");
    }
    Sandbox::empty()
        .solder("bundle 1697")
        .exits(2)
        .says("solder init");
}

#[test]
fn a_solver_that_no_mod_line_declares_is_told_where_to_add_one() {
    workspace()
        .write("problems/1697/stray.rs", "pub fn solve() {}")
        .solder("bundle 1697 --solver stray")
        .exits(1)
        .says("`pub mod stray;` to problems/1697/mod.rs");
}

#[test]
fn a_bad_name_in_the_settings_is_shown_on_its_line() {
    let sandbox = workspace();
    sandbox.write("problems/1697/problem.toml", "\nsolver = 'quik'");
    sandbox
        .solder("bundle 1697")
        .exits(2)
        .says("problem.toml:2:10")
        .says("`quick`");
    sandbox.write("solder.toml", "judge = 'bjo'");
    sandbox
        .solder("bundle 1697 --solver brute")
        .exits(2)
        .says("solder.toml:1:9")
        .says("`boj`");
}

#[test]
fn the_flag_wins_over_the_problem_and_the_problem_over_the_workspace() {
    let sandbox = Sandbox::workspace();
    let tiny =
        ["ours", "its", "flagged"].map(|name| format!("[judges.{name}]\nsource-limit = 1\n"));
    sandbox.write("solder.toml", format!("judge = 'ours'\n{}", tiny.concat()));
    sandbox.problem("1", "", &[("a", "pub fn main() {}")]);
    sandbox.problem("2", "judge = 'its'", &[("a", "pub fn main() {}")]);
    sandbox.solder("bundle 1").says("ours takes 1");
    sandbox.solder("bundle 2").says("its takes 1");
    sandbox
        .solder("bundle 2 --judge flagged")
        .says("flagged takes 1");
}
