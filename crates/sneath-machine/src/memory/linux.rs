//! What Linux says of memory.

use std::fs;
use std::path::Path;

/// The free memory, within the limits of every enclosing cgroup. Slurm and containers set these.
pub fn free() -> Option<u64> {
    let machine = field(&read("/proc/meminfo"), "MemAvailable:").map(|kib| kib << 10);
    let cgroup = cgroup_room(&read("/proc/self/cgroup"), Path::new("/sys/fs/cgroup"));
    machine.into_iter().chain(cgroup).min()
}

/// The memory that this process holds, in swap too.
pub fn held() -> u64 {
    let status = read("/proc/self/status");
    ["RssAnon:", "VmSwap:"].iter().filter_map(|key| field(&status, key)).sum::<u64>() << 10
}

/// What `ulimit -v` leaves, if it is set.
pub fn address_room() -> Option<u64> {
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
