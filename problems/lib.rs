//! A module for each problem.
