//! Compiles, runs and judges programs.
