//! The five enemies of the original's rules.

pub mod brute;
mod clips;
pub mod floater;
pub mod gunner;
pub mod skaarj;
pub mod walker;
