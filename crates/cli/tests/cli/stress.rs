//! `solder stress`.

use crate::sandbox::{Sandbox, repository};

/// A 0-1 search that settles a position when it is queued, and tries 2x, x+1 and x-1 in that order.
const SETTLES_TOO_SOON: &str = r#"use std::collections::VecDeque;

pub fn solve(input: &mut kit::Input, out: &mut kit::Output) {
    let (n, k): (usize, usize) = input.read();
    let mut cost = vec![None; 2 * n.max(k) + 2];
    cost[n] = Some(0);
    let mut queue = VecDeque::from([n]);
    while let Some(x) = queue.pop_front() {
        for (next, step) in [(2 * x, 0), (x + 1, 1), (x.wrapping_sub(1), 1)] {
            if cost.get(next) == Some(&None) {
                cost[next] = cost[x].map(|so_far: u32| so_far + step);
                if step == 0 { queue.push_front(next) } else { queue.push_back(next) }
            }
        }
    }
    out.line(cost[k].unwrap());
}
"#;

#[test]
#[ignore = "slow: run `just slow`"]
fn it_finds_the_planted_bug_in_13549() {
    let shipped = |name| {
        fs_err::read_to_string(repository().join(format!("problems/13549/{name}.rs"))).unwrap()
    };
    let modules = [
        ("planted", SETTLES_TOO_SOON),
        ("dijkstra", &shipped("dijkstra")),
        ("generator", &shipped("generator")),
    ];
    let sandbox = Sandbox::workspace();
    sandbox.problem("13549", "reference = \"dijkstra\"", &modules);

    let run = sandbox
        .solder("stress 13549 --seed 1")
        .exits(1)
        .prints("saved as problems/13549/tests/1.in");
    let input = sandbox.read("problems/13549/tests/1.in");
    assert_eq!(input.len(), "4 6\n".len(), "{input}");
    let (_, repeat) = run.stdout.split_once("repeat with: solder ").unwrap();
    sandbox.solder(repeat).exits(1).prints("WA   tests/1 ");
    sandbox
        .solder("test 13549")
        .exits(1)
        .prints("WA   tests/1 ");
}

#[test]
#[cfg(unix)]
fn commands_may_stand_in_and_are_blamed_when_they_fail() {
    let sandbox = Sandbox::empty();
    sandbox.write("a.rs", crate::sandbox::ECHO);
    let stress = |flags: &str| sandbox.solder(&format!("stress a.rs --seed 7 --cases 20 {flags}"));
    stress("").exits(2).says("has no generator");
    stress("--generator echo --reference cat")
        .exits(0)
        .prints("no failure in 20 cases");
    stress("--generator echo --reference rev --checker true").exits(0);
    stress("--generator false")
        .exits(2)
        .says("the generator is at fault");
    stress("--generator echo --reference false")
        .exits(2)
        .says("the reference exited with code 1 in `solder stress a.rs --generator echo --reference false --seed 7 --size 1 --cases 1`");
    stress("--generator echo --validator false")
        .exits(2)
        .says("the validator rejects the generator's input");
    assert!(!sandbox.path("test").exists());

    // The solver panics on what is not UTF-8.
    sandbox.write("generator.sh", r"printf '\377'");
    stress("--generator 'sh generator.sh'")
        .exits(1)
        .says("there is no reference")
        .prints("the solver panicked at a.rs:");
    assert!(sandbox.path("test/a/1.in").exists() && !sandbox.path("test/a/1.out").exists());
}

#[test]
#[cfg(unix)]
fn trailing_whitespace_gets_the_same_second_try_as_in_test() {
    let sandbox = Sandbox::empty();
    let solver = "fn main() {
        let line = std::io::stdin().lines().next().unwrap().unwrap();
        println!(\"{}\", line.len());
    }";
    sandbox
        .write("a.rs", solver)
        .tool("generator", "echo 'ab  '")
        .tool("trusting", "echo 4")
        .tool("strict", "grep -q 'b  $' && echo 4")
        .tool("other", "echo 5");
    let stress = |reference| {
        sandbox.solder(&format!(
            "stress a.rs --generator generator --reference {reference} --cases 1"
        ))
    };
    stress("trusting").exits(0);
    stress("strict").exits(0);
    stress("other").exits(1).prints("expected `5`, found `2`");
}

/// Prints the largest value of each case, but does not forget that of the case before.
const KEEPS_STATE: &str = "pub fn solve(input: &mut kit::Input, out: &mut kit::Output) {
    let (t, mut best): (usize, u32) = (input.read(), 0);
    for _ in 0..t {
        let n: usize = input.read();
        let a: Vec<u32> = input.vec(n);
        best = best.max(*a.iter().max().unwrap()); // forget
        out.line(best);
    }
}
";

fn problem_with_cases(modules: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::workspace();
    sandbox
        .problem("aa", "time-limit = \"300ms\"", modules)
        .write("problems/aa/samples/1.in", "2\n2\n1 3\n3\n5 9 5\n")
        .write("problems/aa/samples/1.out", "3\n9\n");
    sandbox
}

#[test]
#[ignore = "slow: run `just slow`"]
fn with_no_generator_the_reads_and_the_limits_give_the_smallest_input() {
    let right = KEEPS_STATE.replace(
        "best.max(*a.iter().max().unwrap())",
        "a.into_iter().fold(best * 0, u32::max)",
    );
    let sandbox = problem_with_cases(&[("solution", KEEPS_STATE), ("brute", &right)]);
    let stress = || sandbox.solder("stress aa --seed 1 --cases 200");
    stress()
        .exits(1)
        .prints("case 2 of 2 fails, but passes alone")
        .prints("saved as problems/aa/stress/1.in")
        .says("guessed from the samples");
    sandbox.solder("test aa").exits(0);

    let limits = "problems/aa/constraints.txt";
    sandbox.write(limits, "1 <= t <= 9\r\n# old Mac\r1 <= k <= 9\r\n");
    stress()
        .exits(2)
        .says("constraints.txt:3")
        .says("it reads t, n, a");
    sandbox.write(limits, "1 <= a <= 8");
    stress().exits(2).says("samples/1.in breaks this line");
    sandbox.write(limits, "1 ≤ t, n ≤ 100");
    sandbox.solder("stress aa --save-guess").exits(0);
    stress().exits(1).says("guessed from the samples");
    assert!(!sandbox.path("problems/aa/tests").exists());
    sandbox.write(limits, sandbox.read(limits).replace("# Guessed", "#"));
    stress().exits(1).prints("saved as problems/aa/tests/1.in");
    assert_eq!(sandbox.read("problems/aa/tests/1.in"), "2\n1\n2\n1\n1\n");
    let lines = sandbox.solder("test aa --json").exits(1).json_lines();
    assert_eq!(lines[1]["subcase"], 2);

    sandbox.write("problems/aa/samples/1.out", "3\n8\n");
    stress()
        .exits(2)
        .says("the reference gives a wrong answer on samples/1");
}

#[test]
fn a_later_case_is_not_blamed_for_missing_output() {
    let sandbox = Sandbox::empty();
    let is_silent_at_zero = "macro_rules! input { ($x:ident: $t:ty) => {
            let mut line = String::new();
            std::io::stdin().read_line(&mut line).unwrap();
            let $x: $t = line.trim().parse().unwrap();
        } }
        fn main() {
            input! { t: u32 }
            for _ in 0..t {
                input! { n: u32 }
                for i in 0..n { println!(\"{}\", 10 * n + i); }
            }
        }";
    sandbox.write("a.rs", is_silent_at_zero);
    let subcase = |input: &str, expected: &str| {
        sandbox
            .write("test/1.in", input)
            .write("test/1.out", expected);
        let lines = sandbox.solder("test a.rs --json").exits(1).json_lines();
        lines.iter().find_map(|line| line["subcase"].as_u64())
    };
    assert_eq!(subcase("4\n1\n0\n1\n1\n", "10\n-1\n10\n10\n"), Some(2));
    assert_eq!(subcase("3\n1\n0\n2\n", "10\n-1\n20\n21\n"), None);
    assert_eq!(subcase("3\n1\n1\n1\n", "30\n"), None);
}

#[test]
#[ignore = "slow: run `just slow`"]
fn the_largest_inputs_show_overflow_and_slowness() {
    let with = |line| KEEPS_STATE.replace("// forget", line);
    let overflows = with("std::hint::black_box(a.iter().fold(0, |sum, x| sum + x));");
    let sandbox = problem_with_cases(&[("solution", &overflows)]);
    let stress = || sandbox.solder("stress aa --extreme");
    stress().exits(2).says("needs the limits");
    let limits = "problems/aa/constraints.txt";
    sandbox.write(limits, "1 <= t, n <= 10^5\n1 <= a <= 10^9\nsum n <= 10^5");
    stress()
        .exits(1)
        .prints("a number overflows at problems/aa/solution.rs:6");

    let quadratic = with("for x in &a { for y in &a { std::hint::black_box(x ^ y); } }");
    sandbox.write("problems/aa/solution.rs", quadratic);
    stress()
        .exits(1)
        .prints("on random values")
        .prints("at n = 100,000")
        .prints("TLE");
    sandbox.write(limits, "1 <= t, n <= 10^9\n1 <= a <= 9");
    stress().exits(2).says("too much memory");
    sandbox.write(limits, "1 <= t, n <= 9\n1 <= a <= 9");
    stress().exits(0).prints("most time:");
}

#[test]
#[ignore = "slow: run `just slow`"]
fn the_largest_inputs_may_wrap_if_the_reference_agrees() {
    let sums = |start: &str, sum: &str| {
        format!(
            "pub fn solve(input: &mut kit::Input, out: &mut kit::Output) {{
                let n = input.read(); let a: Vec<i32> = input.vec(n);
                {start}
                out.line(a.iter().fold(0{sum}, |sum, &x| sum + x as {sum}));
            }}"
        )
    };
    let hash = "std::hint::black_box(a.iter().fold(0, |hash, x| hash * 131 + x));";
    let sandbox = Sandbox::workspace();
    sandbox.problem("aa", "", &[("solution", ""), ("brute", "")]);
    sandbox
        .write("problems/aa/samples/1.in", "2\n3 4\n")
        .write("problems/aa/samples/1.out", "7\n");
    // Only the largest values make the sum overflow, and random ones come first.
    let limits = "1 <= n <= 30000\n1 <= a <= 100000";
    sandbox.write("problems/aa/constraints.txt", limits);
    let stress_with = |flags: &str, solver: &str, brute: &str| {
        sandbox
            .write("problems/aa/solution.rs", solver)
            .write("problems/aa/brute.rs", brute);
        sandbox.solder(&format!("stress aa --extreme --seed 1{flags}"))
    };
    let stress = |solver: &str, brute: &str| stress_with("", solver, brute);
    let (narrow, wide) = (sums("", "i32"), sums("", "i64"));
    stress(&sums(hash, "i64"), &wide)
        .exits(0)
        .says("right all the same");
    stress(&sums(hash, "i32"), &wide).exits(1).prints("WA");
    stress(&sums(hash, "i32"), &narrow)
        .exits(2)
        .says("the reference overflows on the largest values");
    stress(&narrow, &narrow)
        .exits(1)
        .prints("a number overflows");
    stress(&sums(hash, "i64"), "pub fn solve(")
        .exits(1)
        .says("the reference does not compile")
        .prints("a number overflows");
    // This hash wraps on the sample too, and now the first shape makes the sum overflow.
    let hash = "std::hint::black_box(a.iter().fold(0, |hash, x| hash * 1_000_000_007 + x));";
    sandbox.write(
        "problems/aa/constraints.txt",
        "1 <= n <= 99\n1 <= a <= 10^9",
    );
    stress(&sums(hash, "i32"), &narrow)
        .exits(2)
        .says("the reference overflows on the same input");
    stress(&sums(hash, "i64"), &sums(hash, "i64"))
        .exits(0)
        .says("on a sample too")
        .says("hides any other")
        .prints("their answers are not checked");
    stress(&sums(hash, "i32"), &sums(hash, "i64"))
        .exits(2)
        .says("disagree on the same input");
    stress(&sums(hash, "i64"), &sums("out.line(0);", "i64"))
        .exits(0)
        .says("`reference` in problem.toml")
        .says("hides any other");
    let named = sandbox.solder("stress aa --extreme --reference brute");
    named.exits(2).says("cannot be used with");

    // The first input makes only the hash overflow, and the third makes the sum overflow too.
    let generator = "fn main() {
        let is_large = std::env::args().nth(1).unwrap() == \"3\";
        println!(\"3\\n{0} {0} {0}\", if is_large { 1_000_000_000 } else { 5 });
    }";
    sandbox.write("few_large.rs", generator);
    let generated =
        |solver: &str, brute: &str| stress_with(" --generator few_large.rs", solver, brute);
    generated(&sums(hash, "i64"), &wide)
        .exits(0)
        .says("right all the same");
    let wrong = generated(&sums(hash, "i32"), &wide);
    assert!(!wrong.exits(1).prints("WA").stdout.contains("repeat with"));
    generated(&sums(hash, "i32"), &narrow)
        .exits(2)
        .says("the reference overflows on another input");
    generated(&sums(hash, "i64"), &sums(hash, "i32"))
        .exits(2)
        .says("disagree on another input");
    generated(&sums(hash, "i64"), &sums("assert!(a[0] < 9);", "i64"))
        .exits(0)
        .says("no more answers are compared");

    // The answer of a reference that wraps never becomes a test's.
    std::fs::remove_dir_all(sandbox.path("problems/aa/tests")).unwrap();
    let crash = format!("{hash} assert!(a.iter().any(|&x| x < 1_000_000_000));");
    stress(&sums(&crash, "i64"), &sums(hash, "i64"))
        .exits(1)
        .prints("RE");
    assert!(sandbox.path("problems/aa/tests/1.in").exists());
    assert!(!sandbox.path("problems/aa/tests/1.out").exists());

    // These references overflow on this sample, and not on the generator's first input.
    sandbox
        .write(
            "problems/aa/samples/2.in",
            "3\n1000000000 1000000000 1000000000\n",
        )
        .write("problems/aa/samples/2.out", "3000000000\n");
    let short_hash = "std::hint::black_box(a.iter().fold(0, |hash, x| hash * 131 + x));";
    generated(&sums(hash, "i64"), &sums(short_hash, "i64")).exits(0);
    generated(&sums(hash, "i64"), &narrow)
        .exits(2)
        .says("wrong answer on samples/2");
}

#[test]
#[cfg(unix)]
#[ignore = "slow: run `just slow`"]
fn ctrl_c_saves_the_smallest_failure_so_far() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Stdio;
    let sandbox = Sandbox::empty();
    // Each run of the generator gives a shorter input, and its third run interrupts solder.
    let generator = r#"echo >>runs; runs=$(wc -l <runs); seq $((50 - runs))
        if [ $runs -eq 3 ]; then until [ -s pid ]; do sleep 0.1; done; kill -INT $(cat pid); sleep 1; fi"#;
    sandbox
        .write("a.rs", "fn main() { panic!() }")
        .tool("shorter", generator);
    let arguments = "stress a.rs --generator shorter --tests found --jobs 1";
    let mut solder = sandbox.interruptible(arguments);
    let solder = solder
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    sandbox.write("pid", solder.id().to_string());
    let status = solder.wait_with_output().unwrap().status;
    assert_eq!(status.signal(), Some(libc::SIGINT));
    assert_eq!(sandbox.read("found/1.in").lines().count(), 47);
}
