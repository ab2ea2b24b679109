//! `solder add-module`.

use crate::sandbox::{Sandbox, files_in};

#[test]
#[ignore = "slow: run `just slow`"]
fn the_templates_work_together_as_they_come() {
    let sandbox = Sandbox::workspace();
    sandbox.solder("new a").exits(0);
    for name in ["generator", "brute", "checker"] {
        let run = sandbox.solder_in("problems/a", &format!("add-module {name}"));
        assert_eq!(run.exits(0).stdout, format!("{name}.rs\n"));
    }
    sandbox
        .solder("stress a --cases 5 --max-size 20")
        .exits(0)
        .says("a/solution against problems/a/brute.rs");

    sandbox.solder("new b --template interactive").exits(0);
    sandbox.solder("add-module interactor b").exits(0);
    sandbox.solder("add-case b --input 7").exits(0);
    sandbox.solder("test b").exits(0).prints("1 of 1 accepted");
}

#[test]
fn the_declaration_never_takes_another_modules_attribute() {
    let sandbox = Sandbox::workspace();
    sandbox.solder("new a").exits(0);
    let before = "#[allow(unused)]\r\npub mod solution;\r\n";
    sandbox.write("problems/a/mod.rs", before);
    sandbox.solder("add-module brute a").exits(0);
    let after = format!("{before}pub mod brute;\r\n");
    assert_eq!(sandbox.read("problems/a/mod.rs"), after);
}

#[test]
fn a_refusal_changes_nothing() {
    let sandbox = Sandbox::workspace();
    sandbox.solder("new a").exits(0);
    let before = files_in(&sandbox.path("problems"));
    for name in ["../b", "1697", "fn", "mod", "tests", "Brute", "_", "''"] {
        let run = sandbox.solder(&format!("add-module {name} a"));
        run.exits(2).says("cannot be a module's name");
    }
    let again = sandbox.solder("add-module solution a");
    again.exits(2).says("already exists");
    assert!(files_in(&sandbox.path("problems")) == before);
}

#[test]
fn an_error_is_about_the_right_word_when_the_problem_comes_first() {
    let sandbox = Sandbox::workspace();
    sandbox.problem("cf10a", "", &[("solution", "")]);
    sandbox.problem("gone", "", &[("solution", "")]);
    sandbox.solder("remove gone").exits(0);
    for (words, error) in [
        ("cf10a gen", "`gen` cannot be"),
        ("problems/cf10a solution", "already exists"),
        ("cf1a slow", "no problem `cf1a`"),
        ("cf1a slow", "did you mean `cf10a`?"),
        ("slow cf1a", "did you mean `cf10a`?"),
        ("gone brute", "`solder restore gone`"),
        ("brute gone", "`solder restore gone`"),
        ("gone cf1a", "`solder restore gone`"),
        ("checker zzz", "error: there is no problem `zzz`"),
        ("zzz checker", "error: there is no problem `zzz`"),
        ("1698 brute", "no problem `1698`"),
        ("brute2 b", "no problem `b`"),
    ] {
        let run = sandbox.solder(&format!("add-module {words}"));
        run.exits(2).says(error);
    }
    let again = sandbox.solder_in("problems/cf10a", "add-module cf10a solution.rs");
    again.exits(2).says("already exists");
}

#[test]
fn a_template_that_does_not_exist_is_named() {
    let sandbox = Sandbox::workspace();
    sandbox.problem("a", "template = 'case'", &[("solution", "")]);
    sandbox
        .solder("add-module brute a")
        .exits(0)
        .says("`cases`");
}

#[test]
fn another_solver_starts_from_the_problems_own_template() {
    let sandbox = Sandbox::workspace();
    sandbox.solder("new a --template cases").exits(0);
    sandbox.write("solder.toml", "template = 'interactive'");
    sandbox.solder("new b --template plain").exits(0);
    for (arguments, file, template) in [
        ("brute a", "a/brute", "cases"),
        ("b brute", "b/brute", "plain"),
        ("other a --template plain", "a/other", "plain"),
    ] {
        sandbox.solder(&format!("add-module {arguments}")).exits(0);
        assert_eq!(
            sandbox.read(&format!("problems/{file}.rs")),
            sandbox.read(&format!("templates/solvers/{template}.rs"))
        );
    }
}
