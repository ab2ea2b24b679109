//! Reduces the input of a generator that uses `kit::random`, as Hypothesis does.
//!
//! The text is never edited. The generator's random choices are, and it runs again. So every
//! candidate is as valid as the generator's own inputs.

use super::{Attempt, Tried, halvings, tokens};

/// After the edits, new random inputs are tried, since no edit may lead to a smaller one.
const FRESH_INPUTS: u64 = 600;
/// If this many in a row are too long or not new, few shorter inputs are left.
const PATIENCE: u64 = 30;

/// One random value of `0..=most`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub value: u64,
    pub most: u64,
}

/// One run of a generator.
#[derive(Clone, Debug)]
pub struct Generated {
    pub input: Vec<u8>,
    pub choices: Vec<Choice>,
}

/// Runs the generator. Its first choices are the given values, and the rest come from the seed.
pub type Generate<'a> = &'a mut dyn FnMut(&[u64], u64) -> Option<Generated>;

/// Counts come first, since work on the values is lost when a shorter input is found.
#[derive(Clone, Copy, PartialEq)]
enum Edits {
    Counts,
    All,
}

struct Reducer<'a> {
    generate: Generate<'a>,
    best: Generated,
    tried: Tried<'a>,
}

pub fn reduce_choices<'a>(
    failing: Generated,
    generate: Generate<'a>,
    attempt: &'a mut dyn Attempt,
) -> Generated {
    let mut reducer = Reducer {
        generate,
        best: failing,
        tried: Tried::new(attempt),
    };
    let mut counts = reducer.edit_until_stuck(Edits::Counts);
    let (mut last_run, mut last_new) = (reducer.tried.runs(), 0);
    for seed in 0..FRESH_INPUTS {
        if reducer.tried.runs() > last_run {
            (last_run, last_new) = (reducer.tried.runs(), seed);
        }
        if counts.is_empty() || reducer.tried.is_over() || seed > last_new + PATIENCE {
            break;
        }
        // The choices before a count stay, it gets lower, and all after it are new.
        let (at, round) = (
            counts[seed as usize % counts.len()],
            seed / counts.len() as u64,
        );
        let mut values = reducer.values()[..=at].to_vec();
        values[at] -= 1 + round % values[at].min(3);
        let fresh = (reducer.generate)(&values, seed);
        let is_shorter = |fresh: &Generated| fresh.weight().0 < reducer.best.weight().0;
        if fresh
            .filter(is_shorter)
            .is_some_and(|fresh| reducer.offer(fresh))
        {
            counts = reducer.edit_until_stuck(Edits::Counts);
        }
    }
    reducer.edit_until_stuck(Edits::All);
    reducer.best
}

impl Generated {
    /// Fewer tokens come first, then a shorter text, and then an earlier one.
    fn weight(&self) -> (usize, usize, &[u8]) {
        (tokens(&self.input).count(), self.input.len(), &self.input)
    }
}

impl Reducer<'_> {
    fn values(&self) -> Vec<u64> {
        self.best
            .choices
            .iter()
            .map(|choice| choice.value)
            .collect()
    }

    fn offer(&mut self, candidate: Generated) -> bool {
        let is_better =
            candidate.weight() < self.best.weight() && self.tried.fails(&candidate.input);
        if is_better {
            self.best = candidate;
        }
        is_better
    }

    fn run(&mut self, change: impl FnOnce(&mut Vec<u64>)) -> Option<Generated> {
        if self.tried.is_over() {
            return None;
        }
        let mut values = self.values();
        change(&mut values);
        (self.generate)(&values, 0)
    }

    fn try_edit(&mut self, change: impl FnOnce(&mut Vec<u64>)) -> bool {
        self.run(change)
            .is_some_and(|candidate| self.offer(candidate))
    }

    /// Returns the positions of the counts: the choices that decide how many more there are.
    fn edit_until_stuck(&mut self, edits: Edits) -> Vec<usize> {
        loop {
            let (mut at, mut has_changed, mut counts) = (0, false, Vec::new());
            while at < self.best.choices.len() && !self.tried.is_over() {
                let is_count = self.choices_saved(at, 1) > 0;
                let may_lower = is_count || edits == Edits::All;
                if (may_lower && self.lower(at))
                    || (is_count && (self.remove_elements(at) || self.remove_split_element(at)))
                {
                    has_changed = true;
                } else {
                    counts.extend(is_count.then_some(at));
                    at += 1;
                }
            }
            if !has_changed {
                return counts;
            }
        }
    }

    /// How many fewer choices are made if the one at `at` is lower by `step`.
    fn choices_saved(&mut self, at: usize, step: u64) -> usize {
        if self.best.choices[at].value < step {
            return 0;
        }
        let fewer = self.run(|values| values[at] -= step);
        fewer.map_or(0, |it| {
            self.best.choices.len().saturating_sub(it.choices.len())
        })
    }

    fn lower(&mut self, at: usize) -> bool {
        let choice = self.best.choices[at];
        let all = 0..self.best.choices.len();
        let twins = Vec::from_iter(all.filter(|&it| self.best.choices[it] == choice));
        let mut groups = vec![twins, vec![at]];
        groups.dedup();
        // A `chance` is true for a low value, and then the generator usually prints more.
        let is_float = choice.most == (1 << f64::MANTISSA_DIGITS) - 1;
        if is_float && self.try_edit(|values| values[at] = choice.most) {
            return true;
        }
        groups.iter().any(|moved| {
            let mut steps = halvings(choice.value.into()).take(if is_float { 2 } else { 64 });
            steps.any(|step| {
                self.try_edit(|values| moved.iter().for_each(|&at| values[at] -= step as u64))
            })
        })
    }

    /// Lowers a count, and takes out the choices of elements other than the last.
    fn remove_elements(&mut self, at: usize) -> bool {
        const LONGEST_FIRST_ELEMENT: usize = 150;
        let (count, len) = (self.best.choices[at].value, self.best.choices.len());
        let remove = |it: &mut Self, step: u64, gone: std::ops::Range<usize>| {
            it.try_edit(|values| {
                values[at] -= step;
                values.drain(gone);
            })
        };
        for step in halvings(count.into()).map(|step| step as u64) {
            let saved = self.choices_saved(at, step);
            let stride = if step == 1 { 1 } else { saved.max(1) };
            let mut starts = (at + 1..=len - saved).step_by(stride);
            if saved > 0 && starts.any(|start| remove(self, step, start..start + saved)) {
                return true;
            }
        }
        // Cases differ in length, so the end of the first one is not known.
        (at + 2..len)
            .take(LONGEST_FIRST_ELEMENT)
            .any(|end| remove(self, 1, at + 1..end))
    }

    /// An element's choices may be in two places, as when the weights are drawn after all the edges.
    fn remove_split_element(&mut self, at: usize) -> bool {
        const MOST_CHOICES_OF_ELEMENT: usize = 4;
        let (count, len) = (
            self.best.choices[at].value as usize,
            self.best.choices.len(),
        );
        let saved = self.choices_saved(at, 1);
        if saved > MOST_CHOICES_OF_ELEMENT {
            return false;
        }
        for (first, second) in (1..saved).map(|first| (first, saved - first)) {
            for start in (at + 1..len).step_by(first).take(count.saturating_add(1)) {
                let mut later_starts = start + first + 1..=len - second;
                if later_starts.any(|later| {
                    self.try_edit(|values| {
                        values[at] -= 1;
                        values.drain(later..later + second);
                        values.drain(start..start + first);
                    })
                }) {
                    return true;
                }
            }
        }
        false
    }
}
