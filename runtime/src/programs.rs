//! The editor and the player, each of which can open the other.

use std::process::Command;

/// The program of this name, if it is beside the one that is running.
pub fn beside(name: &str) -> Option<Command> {
    let program =
        std::env::current_exe().ok()?.with_file_name(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    program.is_file().then(|| Command::new(program))
}
