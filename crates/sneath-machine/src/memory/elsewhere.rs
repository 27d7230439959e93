//! What systems other than Linux say of memory.

use sysinfo::{ProcessesToUpdate, System};

/// All that this process does not hold already: macOS and Windows page other programs out to make
/// room, so what they call free says little.
pub fn free() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    Some(system.total_memory()).filter(|&total| total > 0).map(|total| total.saturating_sub(held()))
}

/// The memory that this process holds.
pub fn held() -> u64 {
    let (mut system, Ok(own)) = (System::new(), sysinfo::get_current_pid()) else { return 0 };
    system.refresh_processes(ProcessesToUpdate::Some(&[own]), false);
    system.process(own).map_or(0, |process| process.memory())
}

/// These systems do not limit addresses.
pub fn address_room() -> Option<u64> {
    None
}
