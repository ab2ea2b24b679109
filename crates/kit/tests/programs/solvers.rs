//! The solvers that `process.rs` runs. The argument picks one.

use kit::{debug, input, marker::Usize1, Input, Output};

fn main() {
    match std::env::args().nth(1).unwrap().as_str() {
        "double" => kit::run(double),
        "recurse" => kit::run(recurse),
        "misread" => kit::run(misread),
        "debug" => kit::run(debug),
        "read in debug" => kit::run(|input, _| debug!(input.read::<u8>())),
        "exit" => kit::run(exit),
        "threads" => kit::run(threads),
        "share lines" => kit::run(share_lines),
        "prompt" => kit::run(prompt),
        "name the thread" => kit::run(name_the_thread),
        _ => double(&mut Input::stdin(), &mut Output::stdout()),
    }
}

/// Doubles each number until a zero, and answers before it reads on.
fn double(input: &mut Input, out: &mut Output) {
    while let n @ 1.. = input.read::<u64>() {
        out.line(2 * n);
    }
    out.put("done");
}

fn recurse(input: &mut Input, out: &mut Output) {
    fn depth(n: u64) -> u64 {
        let frame = std::hint::black_box([1u64; 16]);
        if n == 0 { 0 } else { depth(n - 1) + std::hint::black_box(&frame)[0] }
    }
    out.line(depth(input.read()));
}

/// Reads in the way that the first token names, each on a line of its own.
fn misread(input: &mut Input, out: &mut Output) {
    out.put("so far");
    match input.read::<String>().as_str() {
        "read" => drop(input.read::<i32>()),
        "float" => drop(input.read::<f64>()),
        "char" => drop(input.read::<char>()),
        "tuple" => drop(input.read::<(u8, u8)>()),
        "array" => drop(input.array::<u8, 2>()),
        "vec" => drop(input.vec::<u8>(2)),
        "grid" => drop(input.grid::<u8>(2, 2)),
        "byte_grid" => drop(input.byte_grid(2, 2)),
        "index" => drop(input.index()),
        "parse" => drop(input.parse::<bool>()),
        "bytes" => drop(input.bytes()),
        "chars" => drop(input.chars()),
        "line" => drop(input.line()),
        "read_array" => drop(input.read::<[u8; 2]>()),
        "parse_vec" => drop(input.parse_vec::<bool>(2)),
        "indices" => drop(input.indices(2)),
        "edges" => drop(input.edges(1)),
        "weighted_edges" => drop(input.weighted_edges::<u8>(1)),
        "one_char" => drop(input.char()),
        "from_str" => { input!(from input, _: bool); }
        "macro" => { input!(from input, _: [(u8, Usize1)]); }
        other => panic!("no way named {other}"),
    }
}

fn debug(input: &mut Input, out: &mut Output) {
    let evaluated = std::cell::Cell::new(0);
    let a: Vec<u8> = input.vec(2);
    debug!(a, evaluated.replace(1));
    out.row((a.len(), evaluated.get()));
}

fn exit(_: &mut Input, out: &mut Output) {
    out.put("so far");
    kit::exit(3)
}

fn threads(input: &mut Input, out: &mut Output) {
    out.line(input.read::<u8>());
    let echo = || {
        input!(word: String);
        kit::buffered_println!("{word} {word}");
    };
    for worker in [(); 2].map(|()| std::thread::spawn(echo)) {
        worker.join().unwrap();
    }
    out.line(input.read::<u8>());
}

/// Some of these values cross the end of a buffer.
fn share_lines(_: &mut Input, out: &mut Output) {
    for _ in 0..50_000 {
        out.put(123);
        kit::buffered_println!();
    }
}

/// Answers, and then waits for the rest of a prompt.
fn prompt(input: &mut Input, out: &mut Output) {
    out.line(input.read::<u8>() + 1);
    input.line();
}

fn name_the_thread(_: &mut Input, out: &mut Output) {
    let link = std::fs::read_link("/proc/thread-self").unwrap();
    out.put(if link.ends_with(std::process::id().to_string()) { "first" } else { "second" });
}
