//! Makes inputs for a solver that has no generator, and makes failing inputs smaller.
//!
//! [`learn`] finds the [`Layout`] of the input in the solver's source, and checks it on the samples.
//! [`Facts`] adds the limits, from `constraints.txt` or from a [`guess()`]. They give [`small`] and
//! [`extreme`] inputs. [`reduce_input`] and [`reduce_choices`] make a failing one smaller, and
//! [`steer`] lets the first of them help the second.
//!
//! Nothing here runs a program, reads a file or prints.

mod facts;
mod formula;
mod generate;
mod growth;
mod guess;
mod input;
mod layout;
mod reduce;
mod source;

pub use facts::{FactError, Facts};
pub use generate::{Extent, SHAPES, Shape, extreme, small};
pub use growth::Growth;
pub use guess::{Boldness, fill_gaps, guess};
pub use input::{Input, MOST_VALUES, Misfit};
pub use layout::Layout;
pub use reduce::{Attempt, Choice, Generated, reduce_choices, reduce_input, steer};
pub use source::{LayoutError, learn};
