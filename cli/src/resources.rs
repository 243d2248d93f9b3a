//! Shares out the cores and, under `ulimit -v`, the address space.

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use rustix::process::{Resource, getrlimit};

/// Nested IR is read, decoded and dropped by recursion. Only the part of a stack that is in use is ever touched.
const STACK_BYTES_PER_LEVEL: usize = 16 << 10;
const LEAST_STACK_BYTES: usize = 16 << 20;
/// A thread's stack, its allocator's arena, those of the threads that serve its tool, and room to work in.
const LEAST_BYTES_PER_THREAD: u64 = 512 << 20;

fn address_space() -> u64 {
    getrlimit(Resource::As).current.unwrap_or(u64::MAX)
}

pub fn threads(max_nesting: usize) -> Result<ThreadPool, ThreadPoolBuildError> {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok()).filter(|&count| count > 0);
    let wanted = asked.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, Into::into));
    ThreadPoolBuilder::new()
        .num_threads(wanted.min((address_space() / LEAST_BYTES_PER_THREAD) as usize).max(1))
        .stack_size(max_nesting.saturating_mul(STACK_BYTES_PER_LEVEL).max(LEAST_STACK_BYTES))
        .build()
}

/// What one run may hold: its buffers take twice their size and may be copied, and several runs go on at once.
pub fn affordable_bytes() -> u64 {
    address_space() / 8
}
