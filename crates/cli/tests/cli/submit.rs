//! `solder submit`. The submit command, the clipboard and the browser are all stand-ins.

use crate::sandbox::{ECHO, Run, Sandbox};

const URL: &str = "https://codeforces.com/contest/1/problem/A";

/// Problem `a` passes its sample, and `send` keeps what it gets in `url` and `sent`.
fn workspace(settings: &str) -> Sandbox {
    let sandbox = Sandbox::workspace();
    sandbox
        .problem("a", settings, &[("solution", ECHO)])
        .write("problems/a/samples/1.in", "1\n")
        .write("problems/a/samples/1.out", "1\n")
        .write("solder.toml", "submit-command = 'send {url} {file}'")
        .tool("send", r#"printf %s "$1" >url; cp "$2" sent"#);
    sandbox
}

fn with_url() -> Sandbox {
    workspace(&format!("url = '{URL}'"))
}

fn was_sent(sandbox: &Sandbox) -> bool {
    fs_err::remove_file(sandbox.path("sent")).is_ok()
}

#[test]
fn the_command_gets_the_bundle_and_the_url_as_they_are() {
    let url = "https://judge.example/a b?$(touch ran)&{file}";
    let sandbox = workspace(&format!("url = '{url}'"));
    for flags in ["", "--minify"] {
        let run = sandbox.solder_in("problems/a", &format!("submit {flags}"));
        run.exits(0).prints("1 of 1 accepted");
        let bundle = sandbox.solder(&format!("bundle a {flags}")).stdout;
        assert_eq!(sandbox.read("sent"), bundle);
    }
    assert_eq!(sandbox.read("url"), url);
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_bundle_for_one_site_is_not_sent_to_another() {
    let sandbox = with_url();
    sandbox.append("solder.toml", "\n[judges.mine]\nflags = ['-O']\n");
    for judge in ["atcoder", "codingame"] {
        let run = sandbox.solder(&format!("submit a --judge {judge} --force"));
        run.exits(2).says("page at codeforces");
    }
    assert!(!was_sent(&sandbox));
    for judge in ["codeforces", "mine"] {
        sandbox
            .solder(&format!("submit a --judge {judge}"))
            .exits(0);
        assert!(was_sent(&sandbox));
    }
}

#[test]
fn force_overrides_a_failed_test_but_not_a_compile_error() {
    let sandbox = with_url();
    sandbox.write("problems/a/samples/1.out", "2\n");
    sandbox.solder("submit a").exits(1).says("--force");
    assert!(!was_sent(&sandbox));
    sandbox.solder("submit a --force").exits(0).prints("WA");
    assert!(was_sent(&sandbox));

    sandbox.append("problems/a/solution.rs", "fn wrong() -> u8 { \"a\" }\n");
    let run = sandbox.solder("submit a --force");
    run.exits(1).says("mismatched types");
    assert!(!was_sent(&sandbox));
}

#[test]
fn the_judges_build_decides_whatever_the_settings_say() {
    let sandbox = with_url();
    let solver = "pub fn main() { println!(\"{}\", u8::from(cfg!(debug_assertions))); }";
    sandbox
        .write("problems/a/solution.rs", solver)
        .append("solder.toml", "\nbuild = 'debug'");
    sandbox.solder("submit a").exits(1).prints("found `0`");
}

#[test]
fn with_nothing_to_judge_it_says_so_and_goes_on() {
    let sandbox = with_url();
    let goes_on = |reason| {
        let run = sandbox.solder("submit a").exits(0);
        run.says("the bundle is not tested").says(reason);
        assert!(was_sent(&sandbox));
    };
    fs_err::remove_file(sandbox.path("problems/a/samples/1.out")).unwrap();
    goes_on("no case has an expected output");
    fs_err::remove_file(sandbox.path("problems/a/samples/1.in")).unwrap();
    goes_on("no tests found");
    sandbox.append("problems/a/problem.toml", "interactive = true\n");
    goes_on("is interactive");
    sandbox.append("problems/a/problem.toml", "[score]\n");
    goes_on("a scored problem");
}

#[test]
fn tests_that_cannot_run_stop_it() {
    let sandbox = with_url();
    sandbox.solder("submit a --tests mistyped").exits(2);
    sandbox.solder("submit a --checker false_x").exits(2);
    sandbox.append("problems/a/problem.toml", "tests = 'missing'\n");
    sandbox.solder("submit a").exits(2);
    assert!(!was_sent(&sandbox));
}

#[test]
fn a_misnamed_test_is_not_taken_for_no_test() {
    let sandbox = with_url();
    let sample = |name: &str| sandbox.path(&format!("problems/a/samples/{name}"));
    for name in ["1.out", "1.in"] {
        fs_err::rename(sample(name), sample(&format!("{name}.txt"))).unwrap();
        let run = sandbox.solder("submit a").exits(2);
        run.says("because of the file name").says("--force");
        assert!(!was_sent(&sandbox));
    }
    sandbox.solder("submit a --force").exits(0);
    assert!(was_sent(&sandbox));
}

#[test]
fn a_command_that_does_not_work_is_named_and_the_bundle_is_kept() {
    let sandbox = workspace("");
    sandbox.solder("submit a").exits(2).says("needs a URL");
    sandbox.tool("broken", "exit 3");
    for (program, fault) in [("broken", "broken` failed"), ("absent_x", "`absent_x`")] {
        sandbox.write("solder.toml", format!("submit-command = '{program}'"));
        let run = sandbox.solder("submit a").exits(2).says(fault);
        run.says("kept in .solder/submit/a/solution.rs");
    }
    let kept = sandbox.read(".solder/submit/a/solution.rs");
    assert_eq!(kept, sandbox.solder("bundle a").stdout);
}

#[test]
fn with_no_command_it_copies_the_bundle_and_opens_the_submit_page() {
    let sandbox = Sandbox::empty();
    let manifest = format!(
        "[package]\nname = 'c'\nedition = '2021'\n\
         [package.metadata.cargo-compete.bin]\nc-a = {{ alias = 'a', problem = '{URL}' }}\n\
         [[bin]]\nname = 'c-a'\npath = 'src/bin/a.rs'\n"
    );
    let suite = "type: Batch\nmatch: Lines\ncases:\n  - {name: s, in: \"1\\n\", out: \"1\\n\"}\n";
    sandbox
        .write("Cargo.toml", manifest)
        .write("src/bin/a.rs", ECHO)
        .write("testcases/a.yml", suite)
        .tool("xclip", "cat >clipboard")
        .tool("pbcopy", "cat >clipboard")
        .tool("xdg-open", r#"printf %s "$1" >page"#)
        .tool("open", r#"printf %s "$1" >page"#);
    let mut command = sandbox.command("submit a");
    let run = Run::of(command.env("DISPLAY", "stand-in"), "");
    run.exits(0).prints("1 of 1 accepted");
    assert_eq!(sandbox.read("clipboard"), sandbox.solder("bundle a").stdout);
    let page = b"https://codeforces.com/contest/1/submit/A";
    crate::sandbox::eventually(|| fs_err::read(sandbox.path("page")).is_ok_and(|it| it == page));
}
