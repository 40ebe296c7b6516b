//! A digest stands for what it was made of, so it must have 64 bits on every platform.

use std::hash::{BuildHasher, BuildHasherDefault, Hash};

#[cfg(target_pointer_width = "64")]
pub type Digest = rustc_hash::FxHasher;

/// The quicker hasher has only as many bits as a pointer, and two of 100,000 values would collide.
#[cfg(not(target_pointer_width = "64"))]
pub type Digest = fnv::FnvHasher;

pub fn digest_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<Digest>::default().hash_one(value)
}
