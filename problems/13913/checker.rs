//! Accepts any route that is legal and as short as the expected one.
//!
//! It speaks testlib's protocol: the arguments name the input, the actual output and the expected
//! output, the exit code is the verdict, and the reason goes to stderr.

use std::cmp::Ordering;
use std::{env, fs, process};

/// testlib's exit codes for an answer that is not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    Wrong = 1,
    BadFormat = 2,
    /// The test itself is at fault.
    Failed = 3,
}

pub fn main() {
    let read = |path| String::from_utf8_lossy(&fs::read(path).expect("a readable file")).into();
    let files: Vec<String> = env::args_os().skip(1).map(read).collect();
    let [input, actual, expected] = &files[..] else {
        panic!("usage: checker INPUT ACTUAL EXPECTED");
    };
    if let Err((rejection, reason)) = check(input, actual, expected) {
        eprintln!("{reason}");
        process::exit(rejection as i32);
    }
}

pub fn check(input: &str, actual: &str, expected: &str) -> Result<(), (Rejection, String)> {
    use Rejection::{BadFormat, Failed, Wrong};

    let (input, expected) = (numbers(input), numbers(expected));
    let (Some(&[n, k]), Some(&[fewest, ..])) = (input.as_deref(), expected.as_deref()) else {
        return Err((Failed, "the test's own files are malformed".into()));
    };
    let actual = numbers(actual);
    let Some(&[steps, ref route @ ..]) = actual.as_deref() else {
        return Err((BadFormat, "expected a count of steps and a route".into()));
    };
    if route.len() as i64 - 1 != steps {
        let positions = route.len();
        return Err((Wrong, format!("{steps} steps, but {positions} positions")));
    }
    if (route.first(), route.last()) != (Some(&n), Some(&k)) {
        return Err((Wrong, format!("the route does not lead from {n} to {k}")));
    }
    for (&from, &to) in route.iter().zip(&route[1..]) {
        if from.abs_diff(to) != 1 && from.checked_mul(2) != Some(to) {
            return Err((Wrong, format!("no step leads from {from} to {to}")));
        }
    }
    match steps.cmp(&fewest) {
        Ordering::Equal => Ok(()),
        Ordering::Greater => Err((Wrong, format!("{steps} steps, where {fewest} are enough"))),
        Ordering::Less => Err((Failed, format!("{steps} steps beat the expected {fewest}"))),
    }
}

fn numbers(text: &str) -> Option<Vec<i64>> {
    let tokens = text.trim_start_matches('\u{feff}').split_whitespace();
    tokens.map(|token| token.parse().ok()).collect()
}
