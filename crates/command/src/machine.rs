//! What the system allows this process, so that it refuses instead of being killed.

use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use bouton_engines::vectors::Vectors;
use bouton_front::{Refusal, Result};

/// The least of the machine's memory, the limit of our control group, and what `ulimit -v` leaves.
pub static MEMORY: LazyLock<u64> =
    LazyLock::new(|| installed().into_iter().chain(address_space()).min().unwrap_or(u64::MAX));

fn installed() -> Option<u64> {
    let (mut system, own) = (System::new().ok()?, Pid::from_u32(std::process::id()));
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing);
    let group = system.process(own).and_then(Process::cgroup_limits).map(|it| it.total_memory);
    // A system that does not tell has a total of 0.
    group.into_iter().chain([system.total_memory()]).filter(|&bytes| bytes > 0).min()
}

#[cfg(target_os = "linux")]
fn address_space() -> Option<u64> {
    /// For the program, its stacks and the allocator's reserves.
    const OVERHEAD_BYTES: u64 = 200 << 20;

    let bytes = rustix::process::getrlimit(rustix::process::Resource::As).current?;
    Some(bytes.saturating_sub(OVERHEAD_BYTES).max(bytes / 4))
}

#[cfg(not(target_os = "linux"))]
fn address_space() -> Option<u64> {
    None
}

/// Applies `BOUTON_VECTORS`, with which benchmarks measure the kernels of lesser processors.
pub(super) fn narrow_vectors() -> Result<()> {
    let Some(name) = std::env::var_os("BOUTON_VECTORS") else { return Ok(()) };
    let named = Vectors::ALL.into_iter().find(|it| name.eq_ignore_ascii_case(format!("{it:?}")));
    let unknown = || Refusal::bad_input("BOUTON_VECTORS must be portable, avx2 or avx512");
    named.ok_or_else(unknown).map(Vectors::allow_at_most)
}

/// Whether the process ignores a signal. Asking `sigaction` would be unsafe.
#[cfg(target_os = "linux")]
pub fn ignores(signal: i32) -> Option<bool> {
    let status = procfs::process::Process::myself().ok()?.status().ok()?;
    Some(status.sigign >> (signal - 1) & 1 == 1)
}

#[cfg(all(unix, not(target_os = "linux")))]
pub fn ignores(_: i32) -> Option<bool> {
    None
}
