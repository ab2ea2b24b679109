// Running a solver on a judge.

/// Runs `solve` on standard input and output, with a stack fit for deep recursion.
///
/// The output is flushed when `solve` returns or panics. A panic goes on to end the program.
pub fn run(solve: fn(&mut Input, &mut Output)) {
    let task = move || solve(&mut Input::new(io::stdin()), &mut Output::stdout());
    let [address_space, main_stack] = arch::limits();
    // A thread's stack is taken from the address space all at once, so leave half for the heap.
    let stack = (address_space / 2).min(512 << 20);
    // The main stack grows on demand, which is better wherever the judge lets it grow as far.
    if main_stack >= stack {
        return task();
    }
    arch::share_heap();
    match thread::Builder::new().stack_size(stack).spawn(task) {
        Ok(thread) => thread.join().unwrap_or_else(|error| panic::resume_unwind(error)),
        Err(_) => task(),
    }
}
