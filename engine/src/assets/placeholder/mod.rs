//! Stand-ins for missing art, chosen from the bundled set by the words in its name, so that a world without its files
//! still looks like what it is.

pub mod image;
mod keywords;
pub mod model;
