//! `debug!` and `dbg!`, and what turns them on.

use super::{scanner::Source, stdio::STDOUT, turn::take_turn, Output};
use std::{cell::Cell, env, fmt::Debug, mem, panic::Location, sync::OnceLock};

/// Prints expressions and their values to stderr under `solder test` and `solder run`, unless the
/// environment has `SOLDER_DEBUG=0`.
///
/// When it is off, as it is on a judge, the expressions are type-checked but not evaluated.
///
/// ```
/// let (n, a) = (2, [5, 7]);
/// kit::debug!(n, a[1]); // n = 2, a[1] = 7
/// ```
///
/// So they must not change anything. A read panics, and this does not compile:
///
/// ```compile_fail
/// let mut stack = vec![5, 7];
/// kit::debug!(stack.pop());
/// ```
#[macro_export]
macro_rules! debug {
    ($($value:expr),+ $(,)?) => {
        if $crate::DEBUG {
            $crate::debug::print_unchanged(|| {
                [$(format!("{} = {:?}", stringify!($value), &$value)),+].join(", ")
            });
        }
    };
}

/// Stands in for std's `dbg!` in a bundle. It prints only when [`debug!`] does.
#[doc(hidden)]
#[macro_export]
macro_rules! local_dbg {
    () => { { $crate::local_dbg!(()); } };
    ($value:expr $(,)?) => {
        match $value {
            value => {
                if $crate::DEBUG {
                    $crate::debug::print_at_caller(stringify!($value), &value);
                }
                value
            }
        }
    };
    ($($value:expr),+ $(,)?) => { ($($crate::local_dbg!($value)),+) };
}

/// True under `--cfg solder_debug`, which [`debug!`] needs. Put a slow self-check behind it too.
pub const DEBUG: bool = cfg!(solder_debug);

/// `describe` is an `Fn`, so it cannot change a variable. But a read needs no `&mut`.
#[track_caller]
pub fn print_unchanged(describe: impl Fn() -> String) {
    if is_on() {
        let position = input_position();
        eprintln!("{}", describe());
        assert!(position == input_position(), "`debug!` must not read input, because the judge skips it");
    }
}

#[track_caller]
pub fn print_at_caller(code: &str, value: &dyn Debug) {
    if is_on() {
        eprintln!("[{}] {} = {:#?}", Location::caller(), code, value);
    }
}

/// This is asked at run time, so the same executable can run with and without the printing.
fn is_on() -> bool {
    static IS_ON: OnceLock<bool> = OnceLock::new();
    *IS_ON.get_or_init(|| env::var_os("SOLDER_DEBUG") != Some("0".into()))
}

/// A number that changes whenever input is consumed. `None` if the solver may be in a read at this
/// moment: on another thread, or around a `FromStr` impl.
fn input_position() -> Option<usize> {
    STDOUT.try_with(Output::has_twin).ok().filter(|&is_solvers_thread| is_solvers_thread)?;
    let turn = take_turn();
    turn.input.0.try_borrow_mut().ok()?;
    let mut scanner = turn.input.scanner();
    let received = RECEIVED.with(Cell::get).unwrap_or_else(|| {
        scanner.source = counted(mem::replace(&mut scanner.source, Box::new(|_| Ok(0))));
        RECEIVED.with(|received| received.set(Some(0)));
        0
    });
    Some(received.wrapping_sub(scanner.end - scanner.start))
}

thread_local! {
    /// How many bytes the input's source has given since the first `debug!`.
    static RECEIVED: Cell<Option<usize>> = const { Cell::new(None) };
}

fn counted(mut source: Source) -> Source {
    Box::new(move |bytes| {
        let count = source(bytes)?;
        RECEIVED.with(|received| received.set(received.get().map(|earlier| earlier + count)));
        Ok(count)
    })
}
