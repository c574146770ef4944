//! The combo search, punishes, combo tests and trials, on fighters made for the purpose.

mod brute_force;
mod conditional_loops;
mod exhaustive_loops;
mod frame_rows;
mod loops;
mod probe;
mod punishes;
mod routes;
mod search;
mod trials;
