//! Keeps the secret and answers guesses.
//!
//! It speaks testlib's protocol: the arguments name the test's input and a file for the result,
//! stdin and stdout lead to the solver, and the exit code is the verdict.

use std::cmp::Ordering;
use std::io::{self, BufRead, Write};
use std::{env, fs, process};

const WRONG_ANSWER: i32 = 1;

pub fn main() {
    let paths: Vec<_> = env::args_os().skip(1).collect();
    let [input, result, ..] = &paths[..] else {
        panic!("usage: interactor INPUT RESULT");
    };
    let input = fs::read_to_string(input).expect("a readable input");
    let (n, secret) = kit::Input::from(input.as_str()).read();
    match play(n, secret, io::stdin().lock(), io::stdout()) {
        Ok(()) => fs::write(result, format!("{secret}\n")).expect("a writable result"),
        Err(reason) => {
            eprintln!("{reason}");
            process::exit(WRONG_ANSWER);
        }
    }
}

/// Plays one game. Any error is the solver's fault, a closed pipe included.
pub fn play(n: u32, secret: u32, guesses: impl BufRead, mut replies: impl Write) -> io::Result<()> {
    let wrong = |reason: String| io::Error::new(io::ErrorKind::InvalidData, reason);
    let allowed = n.ilog2() + 1;
    writeln!(replies, "{n}")?;
    replies.flush()?;
    for line in guesses.lines().take(allowed as usize) {
        let line = line?;
        let guess = line.trim().parse().ok().filter(|x| (1..=n).contains(x));
        let guess = guess.ok_or_else(|| wrong(format!("{line:?} is not a number in 1..={n}")))?;
        let reply = match secret.cmp(&guess) {
            Ordering::Greater => "higher",
            Ordering::Less => "lower",
            Ordering::Equal => "correct",
        };
        let sent = writeln!(replies, "{reply}").and_then(|()| replies.flush());
        // A solver that is sure of its last guess need not wait to hear so.
        if guess == secret {
            return Ok(());
        }
        sent?;
    }
    Err(wrong(format!(
        "{secret} was not found in {allowed} guesses"
    )))
}
