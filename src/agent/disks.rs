//! Disk traffic, from `diskstats`, with each byte counted once.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use procfs::{DiskStats, FromRead};

/// The unit of `diskstats`, whatever a disk's real sector size.
const SECTOR_BYTES: f64 = 512.0;

/// Devices that live in memory, or pass their traffic on to another device.
const VIRTUAL_DEVICES: [&str; 8] = ["loop", "ram", "zram", "dm-", "md", "bcache", "drbd", "zd"];

/// Sectors read and written since boot, by disk.
#[derive(Debug)]
pub struct Traffic(BTreeMap<String, u64>);

pub fn read(diskstats: &Path) -> anyhow::Result<Traffic> {
    let DiskStats(devices) = DiskStats::from_file(diskstats)?;
    let names: BTreeSet<&str> = devices.iter().map(|device| device.name.as_str()).collect();
    let multipath: BTreeSet<String> = names.iter().copied().filter_map(nvme_namespace_behind).collect();
    let disks = devices.iter().filter(|device| {
        !VIRTUAL_DEVICES.iter().any(|prefix| device.name.starts_with(prefix))
            && !disk_of_partition(&device.name).is_some_and(|disk| names.contains(disk))
            && !multipath.contains(&device.name)
    });
    Ok(Traffic(disks.map(|disk| (disk.name.clone(), disk.sectors_read.wrapping_add(disk.sectors_written))).collect()))
}

impl Traffic {
    /// A disk that was just attached, or whose counters went backwards, adds nothing this time.
    pub fn bytes_since(&self, earlier: &Self) -> f64 {
        let sectors = self.0.iter().filter_map(|(disk, sectors)| sectors.checked_sub(*earlier.0.get(disk)?));
        sectors.fold(0.0, |bytes, sectors| bytes + sectors as f64 * SECTOR_BYTES)
    }
}

/// The kernel names a partition by adding a number to its disk's name, after a `p` if that name ends in a digit.
fn disk_of_partition(name: &str) -> Option<&str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let stem = name.strip_suffix(is_digit)?.trim_end_matches(is_digit);
    Some(stem.strip_suffix('p').filter(|disk| disk.ends_with(is_digit)).unwrap_or(stem))
}

/// `nvme0c1n2` is a path to `nvme0n2`. Every kernel counts traffic on the path; newer ones count it on both.
fn nvme_namespace_behind(path: &str) -> Option<String> {
    let (subsystem, rest) = path.strip_prefix("nvme")?.split_once('c')?;
    let (_controller, namespace) = rest.split_once('n')?;
    Some(format!("nvme{subsystem}n{namespace}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn traffic(devices: &[(&str, u64)]) -> Traffic {
        let line = |(name, sectors): &(&str, u64)| format!("8 0 {name} 1 0 {sectors} 0 1 0 0 0 0 0 0\n");
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, devices.iter().map(line).collect::<String>()).unwrap();
        read(file.path()).unwrap()
    }

    #[test]
    fn each_physical_disk_counts_once() {
        let disks = ["mmcblk0", "nvme0n1", "nvme0n10", "nvme1c1n1", "sda", "sdaa", "sdp", "sr0", "xvdb1"];
        let partitions = ["mmcblk0p1", "nvme0n1p2", "nvme1n1p1", "sda1", "sda15", "sdp1", "md0p1"];
        let others = ["loop0", "ram0", "zram0", "dm-3", "md0", "bcache0", "nvme1n1"];
        let devices: Vec<_> = disks.iter().chain(&partitions).chain(&others).map(|name| (*name, 1)).collect();
        assert_eq!(traffic(&devices).0.into_keys().collect::<Vec<_>>(), disks);
    }

    #[test]
    fn a_disk_that_comes_goes_or_wraps_leaves_the_others_traffic() {
        let before = traffic(&[("sda", 100), ("sdb", u32::MAX.into()), ("sdc", 5_000)]);
        let after = traffic(&[("sda", 104), ("sdb", 7), ("sdd", 9_000_000)]);
        assert_eq!(after.bytes_since(&before), 2048.0);
    }
}
