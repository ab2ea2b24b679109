//! Makes a failing input smaller, and keeps it valid.

mod choices;
mod steering;
mod values;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

pub use self::choices::{Choice, Generated, reduce_choices};
pub use self::steering::steer;
pub use self::values::reduce_input;

/// Runs the solver for a reducer. The last input that failed is the smallest.
pub trait Attempt {
    fn fails(&mut self, input: &[u8]) -> bool;

    /// Whether the time is up, or the user has had enough.
    fn is_over(&self) -> bool;
}

/// Judges no input twice.
struct Tried<'a> {
    attempt: &'a mut dyn Attempt,
    hashes: HashSet<u64>,
}

impl<'a> Tried<'a> {
    fn new(attempt: &'a mut dyn Attempt) -> Self {
        let hashes = HashSet::new();
        Self { attempt, hashes }
    }

    fn fails(&mut self, input: &[u8]) -> bool {
        let mut hasher = DefaultHasher::new();
        input.hash(&mut hasher);
        self.hashes.insert(hasher.finish()) && self.attempt.fails(input)
    }

    fn runs(&self) -> usize {
        self.hashes.len()
    }

    fn is_over(&self) -> bool {
        self.attempt.is_over()
    }
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let pieces = text.split(u8::is_ascii_whitespace);
    pieces.filter(|piece| !piece.is_empty())
}

/// `number`, half of it, and so on down to 1.
fn halvings(number: u128) -> impl Iterator<Item = u128> {
    std::iter::successors(Some(number), |it| Some(it / 2)).take_while(|&it| it > 0)
}
