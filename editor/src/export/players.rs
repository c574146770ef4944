//! The ready-built players, which lie beside the editor.

use super::Target;
use super::output::File;
use anyhow::{Context, Result, bail, ensure};
use kumite_runtime::pack::PLAYER_STAMP;
use std::path::{Path, PathBuf};

const WEB_SCRIPT: &str = "kumite-play.js";

/// A folder with this system's `kumite-play` in it, and those of others in `players/<target>`.
#[derive(Clone, Debug)]
pub struct Players(pub PathBuf);

impl Target {
    fn program(self) -> &'static str {
        match self {
            Self::Linux => "kumite-play",
            Self::Windows => "kumite-play.exe",
            Self::Web => "kumite-play_bg.wasm",
        }
    }

    fn is_this_system(self) -> bool {
        self.word() == std::env::consts::OS
    }

    /// How its programs begin.
    fn magic(self) -> &'static [u8] {
        match self {
            Self::Linux => b"\x7fELF",
            Self::Windows => b"MZ",
            Self::Web => b"\0asm",
        }
    }
}

impl Players {
    pub fn beside_editor() -> Self {
        let editor = std::env::current_exe().unwrap_or_default();
        Self(editor.parent().unwrap_or(Path::new("")).into())
    }

    fn folder(&self, target: Target) -> PathBuf {
        let own = self.0.join("players").join(target.word());
        if target.is_this_system() && !own.exists() { self.0.clone() } else { own }
    }

    /// How to get a player that is missing or unfit.
    fn remedy(&self, target: Target) -> String {
        let command = format!("./dev player {} \"{}\"", target.word(), self.0.display());
        let install =
            if target.is_this_system() { " (`cargo install` of kumite-runtime does too)" } else { "" };
        format!("in Kumite's source, `{command}` makes it{install}, and the release archive has every player")
    }

    /// Where a target's program is, or else how to make it.
    pub fn find(&self, target: Target) -> Result<PathBuf> {
        let (folder, script) = (self.folder(target), (target == Target::Web).then_some(WEB_SCRIPT));
        let mut needed = script.into_iter().chain([target.program()]).map(|name| folder.join(name));
        match needed.rfind(|path| !path.is_file()) {
            Some(path) => {
                bail!("the {} player is not at `{}`: {}", target.label(), path.display(), self.remedy(target))
            }
            None => Ok(folder.join(target.program())),
        }
    }

    /// A target's player, for a game with this file name.
    pub(super) fn files(&self, target: Target, name: &str) -> Result<Vec<File<'static>>> {
        let path = self.find(target)?;
        let mut program = read(&path)?;
        let unfit = || {
            let (system, version) = (target.label(), env!("CARGO_PKG_VERSION"));
            format!(
                "`{}` is not the {system} player of Kumite {version}: {}",
                path.display(),
                self.remedy(target)
            )
        };
        let is_stamped = memchr::memmem::find(&program, PLAYER_STAMP.as_bytes()).is_some();
        ensure!(program.starts_with(target.magic()) && is_stamped, unfit());
        Ok(match target {
            Target::Linux => vec![File::program(name, program)],
            Target::Windows => {
                hide_console(&mut program).with_context(unfit)?;
                vec![File::program(&format!("{name}.exe"), program)]
            }
            Target::Web => vec![
                File::plain(target.program(), program),
                File::plain(WEB_SCRIPT, read(&path.with_file_name(WEB_SCRIPT))?),
            ],
        })
    }

    /// The notices of what the toolchain linked into a target's player.
    pub(super) fn notices(&self, target: Target) -> Result<String> {
        let path = self.folder(target).join("toolchain-notices.txt");
        Ok(if path.exists() { String::from_utf8(read(&path)?)? } else { String::new() })
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read `{}`", path.display()))
}

/// Marks a Windows program as one that opens no console. Designers' own `kumite-play` keeps its console.
fn hide_console(program: &mut [u8]) -> Option<()> {
    const HEADER_POINTER: usize = 0x3c;
    const SUBSYSTEM: usize = 92;
    const WINDOWED: u16 = 2;
    let start = u32::from_le_bytes(*program.get(HEADER_POINTER..)?.first_chunk()?);
    let header = program.get_mut(start as usize..).filter(|header| header.starts_with(b"PE\0\0"))?;
    *header.get_mut(SUBSYSTEM..)?.first_chunk_mut()? = WINDOWED.to_le_bytes();
    Some(())
}
