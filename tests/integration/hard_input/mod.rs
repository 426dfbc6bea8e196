//! Input as people save it, and input that would hurt.

mod fuzz;
mod limits;
mod mistakes;
mod saved;

use crate::harness::in_repository;

fn example(name: &str) -> String {
    std::fs::read_to_string(in_repository("examples").join(name)).unwrap()
}
