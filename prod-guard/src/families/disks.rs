//! Whole disks, partitions and volumes.

use shell::Effect;

use super::rule::{Rule, first_match, rule};
use crate::call::Call;
use crate::danger::Danger;

const DATA: &str = "all the data on it";
const CHECK: &str = "Check what it holds first, and that there is a backup.";
const DEVICES: &str = "sd hd vd xvd nvme mmcblk disk rdisk md dm- mapper/";

const RULES: &[Rule] = &[
    rule("diskutil eraseDisk|eraseVolume|zeroDisk|secureErase|partitionDisk|reformat", DATA, CHECK),
    rule("zfs destroy", DATA, "Preview it with -nv.").unless("-n"),
    rule("zpool destroy", DATA, CHECK),
    rule("lvremove|vgremove", DATA, "Preview it with --test.").unless("-t --test"),
    rule("cryptsetup luksFormat|erase|luksErase", DATA, CHECK),
    rule("Format-Volume|Clear-Disk|Remove-Partition", DATA, "Preview it with -WhatIf."),
];

pub fn judge(call: &Call) -> Option<Danger> {
    let written = call.command.effects.iter().filter_map(|effect| match effect {
        Effect::Write { target, .. } | Effect::Copy { to: target, .. } => Some(target.text()),
        _ => None,
    });
    let formatted = formats(call).then(|| call.args.texts()).into_iter().flatten();
    let Some(device) = written.chain(formatted).find(|path| is_device(path)) else {
        return first_match("disk", RULES, call);
    };
    let what = if call.name.is_empty() { ">" } else { call.name };
    Some(Danger::new(
        "disk",
        what,
        &format!("all the data on {device}"),
        "Check the device with `lsblk -f` first.",
    ))
}

fn formats(call: &Call) -> bool {
    match call.name {
        "wipefs" => call.args.has("-a --all -o --offset") && !call.args.has("-n --no-act"),
        "sgdisk" => call.args.has("-Z -z -o --zap --zap-all --clear"),
        "parted" => call.args.texts().any(|word| ["mklabel", "mktable", "rm"].contains(&word)),
        "mke2fs" | "mkswap" | "blkdiscard" | "shred" => true,
        name => name.starts_with("mkfs") || name.starts_with("newfs"),
    }
}

/// A variable right after `/dev/` may be any disk.
fn is_device(path: &str) -> bool {
    path.strip_prefix("/dev/")
        .is_some_and(|name| name.starts_with('$') || DEVICES.split(' ').any(|it| name.starts_with(it)))
}
