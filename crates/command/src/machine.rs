//! What the system allows this process, so that it refuses instead of being killed.

use std::sync::LazyLock;

use super::failure::{Failure, Result};
use bouton_engines::vectors::Vectors;

/// Address space for the program, its stacks and the allocator's reserves.
const OVERHEAD_BYTES: u64 = 200 << 20;

/// The lesser of the machine's memory and what `ulimit -v` leaves; known only on Linux.
pub static MEMORY: LazyLock<u64> = LazyLock::new(memory);

fn memory() -> u64 {
    let installed = number_after("/proc/meminfo", "MemTotal:").map(|kibibytes| kibibytes << 10);
    let address_space = number_after("/proc/self/limits", "Max address space");
    let usable = address_space.map(|bytes| bytes.saturating_sub(OVERHEAD_BYTES).max(bytes / 4));
    installed.into_iter().chain(usable).min().unwrap_or(u64::MAX)
}

/// Applies `BOUTON_VECTORS`, with which benchmarks measure the kernels of lesser processors.
pub(super) fn narrow_vectors() -> Result<()> {
    let Some(name) = std::env::var_os("BOUTON_VECTORS") else { return Ok(()) };
    let named = Vectors::ALL.into_iter().find(|it| name.eq_ignore_ascii_case(format!("{it:?}")));
    let unknown = || Failure::bad_input("BOUTON_VECTORS must be portable, avx2 or avx512");
    named.ok_or_else(unknown).map(Vectors::allow_at_most)
}

/// Whether the process ignores a signal; known only on Linux.
#[cfg(unix)]
pub fn ignores(signal: i32) -> Option<bool> {
    let mask = u64::from_str_radix(&word_after("/proc/self/status", "SigIgn:")?, 16).ok()?;
    Some(mask >> (signal - 1) & 1 == 1)
}

fn number_after(path: &str, label: &str) -> Option<u64> {
    word_after(path, label)?.parse().ok()
}

fn word_after(path: &str, label: &str) -> Option<String> {
    let text = std::fs::read_to_string(path).ok()?;
    text.lines()
        .find_map(|line| line.strip_prefix(label))?
        .split_whitespace()
        .next()
        .map(Into::into)
}
