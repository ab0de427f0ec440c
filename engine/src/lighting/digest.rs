//! Hashes of content, which are the same in every run and so can name files.

use bytemuck::Pod;

/// Of some values, and of whatever `seed` was the digest of.
pub fn of<T: Pod>(values: &[T], seed: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(bytemuck::cast_slice(values), seed)
}
