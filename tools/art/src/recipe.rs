//! A file that is yet to be made.

use anyhow::Result;

pub struct Recipe {
    /// From the data root.
    pub path: String,
    pub make: Box<dyn Fn() -> Result<Vec<u8>> + Sync>,
}

impl Recipe {
    pub fn new(path: impl Into<String>, make: impl Fn() -> Result<Vec<u8>> + Sync + 'static) -> Self {
        Self { path: path.into(), make: Box::new(make) }
    }
}
