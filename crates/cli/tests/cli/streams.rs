//! A solver's input and output stay in order, whichever way it reads and writes them.

use crate::format_2::old_workspace;
use crate::sandbox::Sandbox;

const START: &str = "pub fn solve(input: &mut kit::Input, out: &mut kit::Output)";

/// A workspace with the problem `mixed`, which has one sample.
fn workspace(solver: &str, input: &str, output: &str) -> Sandbox {
    let sandbox = Sandbox::workspace();
    add_problem(&sandbox, solver, input, output);
    sandbox
}

fn add_problem(sandbox: &Sandbox, solver: &str, input: &str, output: &str) {
    sandbox.solder("new mixed").exits(0);
    sandbox.write("problems/mixed/solution.rs", solver);
    sandbox.write("problems/mixed/samples/1.in", input);
    sandbox.write("problems/mixed/samples/1.out", output);
}

const MIXED: &str = r#"use kit::{marker::*, *};
use std::{io::Write, process::exit};
fn sum() -> i64 { input! { n: usize, a: [i64; n] } a.iter().sum() }
pub fn solve(input: &mut Input, out: &mut Output) {
    out.put(dbg!(sum()));
    println!(" {} {}", read_value!(Usize1), input.read::<f64>());
    std::io::stdout().flush().unwrap();
    out.line((input.read::<i128>(), Fixed(0.5, 2), input.char(), input.line()));
    debug!(input.at_end());
    std::thread::spawn(|| print!("{}", read_value!(String))).join().unwrap();
    out.line(input.byte_grid(1, 2));
    exit(0);
}
"#;
const MIXED_INPUT: &str = "2 3 4  1 0.25\n-5 x y\nend ##";
const MIXED_OUTPUT: &str = "7 0 0.25\n-5 0.50 x y\nend##\n";

#[test]
fn every_way_to_read_and_write_comes_out_in_order() {
    let sandbox = workspace(MIXED, MIXED_INPUT, MIXED_OUTPUT);
    sandbox.solder("bundle mixed").exits(0);
    sandbox.solder("test mixed --debug").exits(0);
}

#[test]
#[ignore = "slow: run `just slow`"]
fn kit_is_proved_in_every_edition_and_with_the_feature_plain() {
    let sandbox = workspace(MIXED, MIXED_INPUT, MIXED_OUTPUT);
    for flags in [
        "--judge aoj",
        "--judge atcoder",
        "--features solder-kit/plain",
    ] {
        sandbox.solder(&format!("bundle mixed {flags}")).exits(0);
        sandbox
            .solder(&format!("test mixed --release {flags}"))
            .exits(0);
    }
}

#[test]
fn kit_has_its_rare_impls_exactly_when_the_solver_may_need_them() {
    const IMPLS: [&str; 4] = ["f64", "i128", "Readable for [T; N]", "Write for Output"];
    let sandbox = workspace("", "", "");
    for (body, needed) in [
        (
            "let a = vec![vec![input.read::<u8>()]]; out.line(a[0][0]);",
            None,
        ),
        ("out.line(0.5);", Some(0)),
        ("out.line(1i128);", Some(1)),
        (
            "let [a, b] = input.read(); out.line(u8::max(a, b));",
            Some(2),
        ),
        ("out.line(u16::from_le_bytes(input.read()));", Some(2)),
        ("std::io::BufWriter::new(out);", Some(3)),
    ] {
        sandbox.write(
            "problems/mixed/solution.rs",
            format!("{START} {{ {body} }}"),
        );
        let bundle = sandbox.solder("bundle mixed --no-check").exits(0).stdout;
        let (_, kit) = bundle.split_once("pub mod kit").unwrap();
        let found = (0..IMPLS.len()).filter(|&i| kit.contains(IMPLS[i]));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(needed), "{body}");
    }
}

#[test]
fn a_users_own_code_in_kit_has_the_impls_that_it_needs() {
    let sandbox = workspace(&format!("{START} {{ out.line(input.area()); }}"), "", "");
    let area = "impl crate::Input { pub fn area(&self) -> u32 { let [a, b] = self.read(); u32::pow(a, b) } }";
    sandbox.write("crates/kit/src/mine.rs", area);
    sandbox.append("crates/kit/src/lib.rs", "mod mine;\n");
    let bundle = sandbox.solder("bundle mixed").exits(0).stdout;
    assert!(bundle.contains("Readable for [T; N]") && !bundle.contains("fn byte_grid"));
}

#[test]
fn a_library_of_an_older_edition_prints_and_exits_through_the_buffer() {
    let solver = format!("{START} {{ out.line(input.read::<u8>()); old::finish(); }}");
    let sandbox = workspace(&solver, "1", "1\ndone\n");
    let manifest = sandbox.read("problems/Cargo.toml");
    let with_library = manifest.replace("[dependencies]", "[dependencies]\nold.path = '../old'");
    sandbox.write("problems/Cargo.toml", with_library);
    sandbox.write(
        "old/Cargo.toml",
        "[package]\nname = 'old'\nversion = '0.1.0'\n",
    );
    let library = r#"use std::process; pub fn finish() { println!("done"); process::exit(0) }"#;
    sandbox.write("old/src/lib.rs", library);
    sandbox.solder("bundle mixed").exits(0);
    sandbox.solder("test mixed --debug").exits(0);
}

#[test]
fn a_unit_test_collects_what_println_prints() {
    let solver = format!(
        r#"{START} {{ out.put(input.read::<u8>()); println!("{{}}", read_value!(u8)); }}
        #[test] fn prints() {{ assert_eq!(kit::output_of(solve, "1 2"), "12\n"); }}"#
    );
    let sandbox = workspace(&solver, "", "");
    let tested = sandbox
        .program(env!("CARGO"))
        .args(["test", "--offline"])
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&[tested.stdout, tested.stderr].concat()).into_owned();
    assert!(
        report.contains("1 passed") && !report.contains("warning"),
        "{report}"
    );
}

#[test]
fn another_input_macro_from_a_glob_wins() {
    let solver = format!(
        "mod mine {{ macro_rules! one {{ () => {{ 1 }} }} pub(crate) use one as input; }}
        use mine::*; {START} {{ out.line(input!() + input.read::<u8>() + read_value!(u8)); }}"
    );
    let sandbox = workspace(&solver, "2 3", "6\n");
    sandbox.solder("bundle mixed").exits(0);
    sandbox.solder("test mixed --debug").exits(0);
}

#[test]
fn adding_proconio_makes_room_for_its_macros_unless_a_solver_needs_kits() {
    let needs_kits = format!("{START} {{ out.line(read_value!(u8)); }}");
    let proconios = "use proconio::*; fn main() { input!(_n: u8); }";
    for (solver, line) in [
        (&*needs_kits, "(debug, input, read_value)]"),
        (proconios, "(debug)]"),
    ] {
        let sandbox = workspace(solver, "", "");
        sandbox
            .solder("add-crate proconio --judge atcoder")
            .exits(0);
        assert!(sandbox.read("problems/lib.rs").contains(line), "{solver}");
    }
}

#[test]
fn the_fix_for_a_common_mistake_comes_first() {
    let solver = format!(
        r#"#[fastout] fn other() {{}}
        {START} {{ writeln!(out, "").unwrap(); out.line(input.bytes()); }}
        fn pop(mut a: Vec<u8>) {{ debug!(a.pop()); }}"#
    );
    let sandbox = workspace(&solver, "1", "1");
    let run = sandbox.solder("bundle mixed").exits(1);
    run.says("help: remove `#[fastout]`");
    sandbox.write(
        "problems/mixed/solution.rs",
        solver.replace("#[fastout]", ""),
    );
    let run = sandbox.solder("test mixed").exits(1);
    let run = run
        .says("help: remove `.unwrap()`")
        .says("help: if this is in `debug!`");
    run.says("|\n  = help: use `row(&a)` for a list");
}

#[test]
fn an_older_kit_names_the_update_that_makes_it_right() {
    let sandbox = old_workspace();
    let solver = format!("{START} {{\nout.line(input.read::<u8>());\nprintln!(\"2\"); }}");
    add_problem(&sandbox, &solver, "1", "1\n2\n");
    let run = sandbox.solder("bundle mixed").exits(1);
    run.says("solution.rs:3").says("`solder update-kit`");

    let library = sandbox.read("problems/lib.rs").replace('\n', "\r\n");
    sandbox.write("problems/lib.rs", &library);
    sandbox
        .solder("update-kit")
        .exits(0)
        .prints("problems/lib.rs");
    let new_start = Sandbox::workspace()
        .read("problems/lib.rs")
        .replace('\n', "\r\n");
    let (_, problems) = library.split_once("\r\n").unwrap();
    assert_eq!(sandbox.read("problems/lib.rs"), new_start + problems);
    sandbox.solder("test mixed --debug").exits(0);
    sandbox.solder("update-kit").exits(0).says("up to date");
}

#[test]
fn the_update_leaves_out_only_the_macros_that_a_glob_would_make_ambiguous() {
    for (code, imports, captures) in [
        ("mod tests { use super::*; }", true, true),
        ("// We use this because 2 * n fits.", true, true),
        ("use proconio::{marker, *};", false, true),
        ("use std::{io::*, *};", true, false),
    ] {
        let sandbox = old_workspace();
        add_problem(
            &sandbox,
            &format!("{code}\n{START} {{ debug!(1); }}"),
            "",
            "",
        );
        sandbox.solder("update-kit").exits(0);
        let library = sandbox.read("problems/lib.rs");
        assert_eq!(library.contains("extern crate kit"), imports, "{code}");
        assert_eq!(library.contains("macro_rules! print"), captures, "{code}");
    }
}
