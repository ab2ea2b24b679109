//! `solder test --watch`.

use std::process::Child;

use crate::sandbox::{Sandbox, eventually};

struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn a_save_to_any_file_that_counts_runs_the_tests_again() {
    let sandbox = Sandbox::workspace();
    let solver = "pub fn main() { println!(\"{}\", crate::shared::ANSWER); }";
    sandbox
        .problem("a", "", &[("solver", solver)])
        .append("problems/lib.rs", "pub mod shared;\n")
        .write("problems/a/samples/1.in", "")
        .write("problems/a/samples/1.out", "2");
    let log = std::fs::File::create(sandbox.path("../log")).unwrap();
    let mut command = sandbox.command("test a --watch");
    let _solder = KillOnDrop(
        command
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap(),
    );
    let ends_up = |text: &str| {
        eventually(|| {
            sandbox
                .read("../log")
                .rsplit_once(text)
                .is_some_and(|(_, rest)| rest.contains("Watching"))
        });
    };

    ends_up("does not compile");
    sandbox.write("problems/shared.rs", "pub const ANSWER: u8 = 1;");
    ends_up("0 of 1 accepted");
    sandbox.write("problems/shared.rs", "pub const ANSWER: u8 = 2;");
    ends_up("1 of 1 accepted");
    sandbox
        .write("problems/a/tests/1.out", "3")
        .write("problems/a/tests/1.in", "");
    ends_up("1 of 2 accepted");
    sandbox.append("problems/a/problem.toml", "typo = 1\n");
    ends_up("unknown key");
    sandbox.write(
        "problems/a/problem.toml",
        "solver = \"solver\"\ntolerance = 0.5",
    );
    ends_up("2 of 2 accepted");
}
