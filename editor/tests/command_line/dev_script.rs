//! `./dev`, with stubs in place of the toolchain.
#![cfg(unix)]

use crate::support::program::Ran;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../dev");

/// Runs `./dev bench` where the default Rust is `default_version`, and `rustup` runs the shell code `rustup_body`.
fn run_with_stubs(default_version: &str, rustup_body: &str) -> Ran {
    let home = tempfile::tempdir().unwrap();
    let rustc = format!(
        "if [ -f \"$HOME/installed-$RUSTUP_TOOLCHAIN\" ]; then echo \"rustc $RUSTUP_TOOLCHAIN.0 (stub)\"; \
         else echo 'rustc {default_version} (stub)'; fi"
    );
    let stubs = [
        ("dpkg-query", "echo install ok installed"),
        ("cargo", "echo \"cargo $1 with $(rustc)\""),
        ("rustc", &rustc),
        ("rustup", rustup_body),
    ];
    for (name, body) in stubs {
        fs::write(home.path().join(name), format!("#!/bin/sh\n{body}\n")).unwrap();
        fs::set_permissions(home.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", home.path().display(), std::env::var("PATH").unwrap());
    let mut command = Command::new(SCRIPT);
    Ran::of(command.arg("bench").env("PATH", path).env("HOME", home.path()).env_remove("RUSTUP_TOOLCHAIN"))
}

#[test]
fn newer_rust_is_used_unchanged() {
    assert_eq!(run_with_stubs("1.999.0", "exit 1").out, "cargo bench with rustc 1.999.0 (stub)\n");
}

#[test]
fn required_rust_is_installed_beside_an_older_one() {
    let expected = format!("cargo bench with rustc {}.0 (stub)\n", env!("CARGO_PKG_RUST_VERSION"));
    assert_eq!(run_with_stubs("1.99.0", "touch \"$HOME/installed-$3\"").out, expected);
}

#[test]
fn older_rust_that_cannot_be_updated_is_refused() {
    let result = run_with_stubs("1.99.0", "exit 1");
    result.assert(1, "Kumite needs Rust 1.100 or newer, and found rustc 1.99.0");
    assert_eq!(result.out, "");
}

/// An empty array is fatal under `set -u` before bash 4.4, and the rest are syntax of bash 4.
#[test]
fn script_uses_only_bash_3_features() {
    let script = fs::read_to_string(SCRIPT).unwrap();
    for construct in
        ["=()", "declare -A", "local -n", "mapfile", "readarray", ",,}", "^^}", "&>>", "|&", ";;&"]
    {
        assert!(!script.contains(construct), "./dev uses `{construct}`");
    }
}
