//! The format version of each kind of stored file.

/// A kind of file whose layout changes independently of the others.
///
/// A reader accepts every version from 1 to [`Self::current_version`], and migrates an older file in memory. A new
/// optional key needs no new version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// The TOML files that a designer edits. One without `format` takes its fighter's or its game's.
    Game,
    Weights,
    Pack,
    Replay,
    Settings,
    DesyncReport,
}

/// Why a file's `format` cannot be read. Each message follows the file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VersionError {
    #[error("is of format {found}, and this Kumite reads up to format {current}")]
    Newer { found: u32, current: u32 },
    #[error("is of format 0, and formats begin at 1")]
    Zero,
}

impl FileKind {
    /// The version that is written.
    pub const fn current_version(self) -> u32 {
        match self {
            Self::Game | Self::Weights | Self::Pack | Self::Settings => 1,
            Self::Replay | Self::DesyncReport => 2,
        }
    }

    pub fn check_version(self, found: u32) -> Result<(), VersionError> {
        match self.current_version() {
            current if found > current => Err(VersionError::Newer { found, current }),
            _ if found == 0 => Err(VersionError::Zero),
            _ => Ok(()),
        }
    }
}
