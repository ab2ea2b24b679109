//! Integers that are converted before the solver asks for them.
//!
//! The next 1,000 or so blanks are listed, and the text between them is converted in one go. Reading
//! an integer is then one step in that list. While the list is in use, it alone knows the position
//! in the input.

use super::{scanner::*, *};
use std::{convert::TryFrom, mem, ops::Range, str::FromStr};

pub const CAPACITY: usize = 1024;
/// The value of a piece that is not a plain integer, and of the place after the last piece.
pub const UNCONVERTED: i64 = i64::MIN;
/// `next`, while the scanner has the position. No list is long enough to have a piece there.
const PAUSED: usize = CAPACITY - 1;

pub struct Lookahead {
    /// The positions of the blanks. A piece is the text between two of them: a token, or nothing.
    pub blanks: [usize; CAPACITY + MARGIN],
    pub values: [i64; CAPACITY],
    /// The pieces that the solver may still read, when the list is paused.
    pub unread: Range<usize>,
    next: usize,
}

pub const EMPTY: Lookahead =
    Lookahead { blanks: [0; CAPACITY + MARGIN], values: [UNCONVERTED; CAPACITY], unread: 0..0, next: PAUSED };

impl_readable!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize => |input| {
    let cell = &*input.0;
    let converted = next_converted(&cell.borrow_mut());
    let value = if let Some(value) = converted { value } else { resume_and_read(&mut cell.borrow_mut()) };
    // Both paths share this step, so the compiler can keep `next` in a register.
    cell.borrow_mut().ahead.next += 1;
    value
});

/// Gives the position back to the scanner.
#[inline]
pub fn pause(Scanner { ahead, start, .. }: &mut Scanner) {
    if ahead.next != PAUSED {
        ahead.unread.start = mem::replace(&mut ahead.next, PAUSED);
        *start = ahead.blanks[ahead.unread.start] + 1;
    }
}

/// The next piece, if it is an integer that fits in `T`.
#[inline(always)]
fn next_converted<T: TryFrom<i64>>(Scanner { ahead, .. }: &Scanner) -> Option<T> {
    // `%` does not change the index, but it removes the bounds check.
    let value = ahead.values[ahead.next % CAPACITY];
    T::try_from(value).ok().filter(|_| value != UNCONVERTED)
}

/// The caller adds 1 to `next`. If the list stays paused, that brings `next` back to `PAUSED`.
#[cold]
#[track_caller]
fn resume_and_read<T: TryFrom<i64> + FromStr>(scanner: &mut Scanner) -> T {
    pause(scanner);
    resume(scanner);
    if let Some(value) = next_converted(scanner) {
        return value;
    }
    pause(scanner);
    let value = scanner.number(parse_integer);
    scanner.ahead.next -= 1;
    value
}

/// Goes on in the list if it has the next token, or makes a new list if it has ended. The rest of a
/// token, as the `5` of `R5`, is left to the scanner.
fn resume(scanner: &mut Scanner) {
    scanner.skip_blanks();
    let Scanner { ahead, start, .. } = scanner;
    if let Some(next) = ahead.unread.clone().find(|&i| ahead.blanks[i] + 1 >= *start) {
        ahead.unread.start = next;
        if ahead.blanks[next] + 1 == *start {
            ahead.next = next;
        }
        return;
    }
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") {
        // SAFETY: the CPU has both, and no CPU has AVX2 without POPCNT.
        unsafe { avx2::scan(scanner) };
        scanner.ahead.next = 0;
    }
}
