use insta::assert_snapshot;

use crate::sandbox::Sandbox;

#[test]
fn the_built_in_judges_are_listed_anywhere() {
    assert_snapshot!(Sandbox::empty().solder("judges"), @"");
}

#[test]
fn a_workspace_changes_a_judge_and_adds_its_own() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "solder.toml",
        "[judges.boj]\nrust = '1.91.1'\n[judges.club]\ncrates = { itertools = '0.14' }\n",
    );
    assert_snapshot!(sandbox.solder("judges boj"), @"");
    assert_snapshot!(sandbox.solder("judges club"), @"");
}

#[test]
fn an_unknown_judge_gets_the_nearest() {
    let run = Sandbox::empty().solder("judges codeforce");
    run.exits(2).says("did you mean `codeforces`");
}
