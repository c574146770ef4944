//! The starter fighters do what they are advertised to do, from real inputs.

mod bruno;
mod cpu;
mod everyone;
mod fight;
mod kai;
mod links;
mod mira;
mod recipes;
mod suzu;
