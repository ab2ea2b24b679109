use insta::assert_snapshot;

use crate::sandbox::{Run, Sandbox};

fn list_with(problem_toml: impl AsRef<[u8]>) -> Run {
    let sandbox = Sandbox::workspace();
    sandbox.problem("1", "", &[("a", "pub fn main() {}")]);
    sandbox.write("problems/1/problem.toml", problem_toml);
    sandbox.solder("list")
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    let clean = "solver = 'a'\ntitle = 'Hide'\ntime-limit = '2 s'\nmemory-limit = '128 MiB'\n";
    let saved = format!("\u{feff}{}", clean.replace('\n', " \r\n"));
    assert_eq!(
        list_with(saved).exits(0).stdout,
        list_with(clean).prints("Hide").stdout
    );
}

#[test]
fn an_unknown_key_gets_its_line_and_the_nearest() {
    assert_snapshot!(list_with("solver = 'a'\r\ntime_limit = '2s'\r\n"), @r"
    exit 2
    --- stderr
    error: unknown key `time_limit`
     --> problems/1/problem.toml:2:1
      |
    2 | time_limit = '2s'
      | ^^^^^^^^^^
      |
      = help: did you mean `time-limit`?
    ");
}

#[test]
fn a_limit_needs_its_unit() {
    assert_snapshot!(list_with("solver = 'a'\ntime-limit = 2\n"), @r#"
    exit 2
    --- stderr
    error: `2` is not a time limit
     --> problems/1/problem.toml:2:14
      |
    2 | time-limit = 2
      |              ^
      |
      = help: write a number and its unit, such as "2s", "1.5s" or "250ms"
    "#);
}

#[test]
fn other_faults_name_the_file() {
    list_with("")
        .exits(2)
        .says("`solver` is missing")
        .says("problems/1/problem.toml");
    list_with("solver = a\x1b").exits(2).says("problem.toml:1:");
    list_with("solver = 'a'\ndraft = 'yes'")
        .exits(2)
        .says("problem.toml:2:9");
    list_with("solver = 'a'\njudge = 'boj.'")
        .exits(2)
        .says("did you mean `boj`");
    list_with(b"\xff\xfes\0")
        .exits(2)
        .says("problem.toml is not UTF-8");
}
