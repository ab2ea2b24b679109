// Running a solver on a judge.

/// Runs `solve` on standard input and output, with a stack fit for deep recursion.
///
/// The output is flushed when `solve` returns or panics. A panic goes on to end the program.
pub fn run(solve: fn(&mut Input, &mut Output)) {
    let task = move || solve(&mut Input::new(io::stdin()), &mut Output::stdout());
    // A thread's stack is taken from the address space all at once, so leave half for the heap.
    let stack = (limit("address space").unwrap_or(usize::MAX) / 2).min(512 << 20);
    // The main stack grows on demand, which is better wherever the judge lets it grow as far.
    if limit("stack size") >= Some(stack) {
        return task();
    }
    arch::share_heap();
    match thread::Builder::new().stack_size(stack).spawn(task) {
        Ok(thread) => thread.join().unwrap_or_else(|error| panic::resume_unwind(error)),
        Err(_) => task(),
    }
}

/// The process's soft limit of that name in bytes, where the system tells.
fn limit(name: &str) -> Option<usize> {
    let limits = fs::read_to_string("/proc/self/limits").ok()?;
    let soft = limits.split_once(name)?.1.split_whitespace().next()?;
    Some(soft.parse().unwrap_or(usize::MAX))
}
