//! How much memory a job may use, so that too big is a refusal and not a killed process.

use std::fs;
use std::path::Path;

/// Needs below this are granted without asking the system.
const TRIVIAL: u64 = 16 << 20;

/// One part in this many is kept back for the page tables, bounds and buffers that come with
/// anything large.
const RESERVE: u64 = 32;

/// The bytes available, if that is less than `needed`.
///
/// Counts free memory, the limits of every enclosing cgroup (Slurm and containers set these) and
/// `ulimit -v`. Where the system does not say, nothing is short.
pub fn shortfall(needed: u64) -> Option<u64> {
    if needed < TRIVIAL {
        return None;
    }
    let machine = field(&read("/proc/meminfo"), "MemAvailable:").map(|kib| kib << 10);
    let cgroup = cgroup_room(&read("/proc/self/cgroup"), Path::new("/sys/fs/cgroup"));
    let room = [machine, cgroup, address_room()].into_iter().flatten().min()?;
    Some(room - room / RESERVE).filter(|&room| room < needed)
}

/// Bytes as people read them: `3.2 GB`, `640 MB`.
pub fn size(bytes: u64) -> String {
    match bytes as f64 {
        bytes if bytes >= 1e12 => format!("{:.1} TB", bytes / 1e12),
        bytes if bytes >= 1e9 => format!("{:.1} GB", bytes / 1e9),
        bytes => format!("{:.0} MB", bytes / 1e6),
    }
}

/// What `ulimit -v` leaves, if it is set.
pub(crate) fn address_room() -> Option<u64> {
    let limit = field(&read("/proc/self/limits"), "Max address space")?;
    let used = field(&read("/proc/self/status"), "VmSize:")? << 10;
    Some(limit.saturating_sub(used))
}

fn cgroup_room(membership: &str, mount: &Path) -> Option<u64> {
    let rooms = membership.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, limit, used, prefix) = match controllers {
            "" => (mount.to_owned(), "memory.max", "memory.current", ""),
            "memory" => {
                (mount.join("memory"), "memory.limit_in_bytes", "memory.usage_in_bytes", "total_")
            }
            _ => return None,
        };
        let room = |group: &Path| {
            let number = |file| field(&read(group.join(file)), "");
            // Cached files count as used, but the kernel drops them before it kills anything.
            let stat = read(group.join("memory.stat"));
            let cached = |list| field(&stat, &format!("{prefix}{list}_file ")).unwrap_or(0);
            let held = number(used)?.saturating_sub(cached("active") + cached("inactive"));
            Some(number(limit)?.saturating_sub(held))
        };
        let group = root.join(group.trim_start_matches('/'));
        group.ancestors().take_while(|group| group.starts_with(&root)).filter_map(room).min()
    });
    rooms.min()
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

/// The number after `key` at the start of a line.
fn field(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_enclosing_cgroup_counts_and_its_cache_is_free() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("job/memory.max", "1000\n"),
            ("job/memory.current", "700\n"),
            ("job/memory.stat", "anon 400\ninactive_file 200\nactive_file 100\n"),
            ("job/step/memory.max", "max\n"),
            ("job/step/memory.current", "10\n"),
            ("memory/old/memory.limit_in_bytes", "500\n"),
            ("memory/old/memory.usage_in_bytes", "50\n"),
        ] {
            let path = mount.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        assert_eq!(cgroup_room("0::/job/step\n", mount.path()), Some(600));
        assert_eq!(cgroup_room("5:cpu:/x\n4:memory:/old\n", mount.path()), Some(450));
        assert_eq!(cgroup_room("0::/\n", mount.path()), None);
    }
}
