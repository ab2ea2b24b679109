//! Input, output and searches for solvers.
