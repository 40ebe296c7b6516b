//! Notes that the warning about a cut collection was printed, so that it is printed only once.

engine::shared!(pub fn has_warned() -> bool);
