//! Plays the judge's part. A test's input is what the judge knows and the solver does not.

use std::{env, fs, io, process};

/// `println!` speaks to the solver. A panic here is blamed on the interactor.
fn play(secret: &str) -> Result<(), String> {
    println!("{secret}");
    loop {
        match hear()?.split_once(' ') {
            Some(("?", _question)) => println!("{secret}"),
            Some(("!", answer)) if answer == secret => return Ok(()),
            _ => return Err(format!("expected a question or `! {secret}`")),
        }
    }
}

fn hear() -> Result<String, String> {
    match io::stdin().lines().next() {
        Some(Ok(line)) => Ok(line.trim().to_owned()),
        _ => Err("the solver left too soon".into()),
    }
}

/// Speaks testlib's protocol.
pub fn main() {
    let input = fs::read_to_string(env::args_os().nth(1).unwrap()).unwrap();
    if let Err(reason) = play(input.trim()) {
        eprintln!("{reason}");
        process::exit(1);
    }
}
