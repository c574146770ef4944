//! A game for players: a ready-built player, one pack of the checked data, and the licence notices.

mod contents;
pub mod dialog;
mod notices;
pub(crate) mod output;
mod players;

pub use contents::{Faulty, pack};
pub use output::InTheWay;
pub use players::Players;

use anyhow::{Result, ensure};
use kumite_engine::compile::fold;
use kumite_runtime::{Loader, pack, store};
use output::File;
use std::path::PathBuf;

const PAGE: &str = include_str!("index.html");

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    Linux,
    Windows,
    Web,
}

impl Target {
    pub const ALL: [Self; 3] = [Self::Linux, Self::Windows, Self::Web];

    /// As on the command line, and in the names of folders.
    pub fn word(self) -> &'static str {
        match self {
            Self::Linux => "linux",
            Self::Windows => "windows",
            Self::Web => "web",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Linux => "Linux",
            Self::Windows => "Windows",
            Self::Web => "Web",
        }
    }
}

/// What to export, and where.
#[derive(Clone, Debug)]
pub struct Order {
    pub game: PathBuf,
    pub targets: Vec<Target>,
    /// Where each target's folder and zip go.
    pub out: PathBuf,
    pub players: Players,
    /// Whether files that are already there, and differ, may be written over.
    pub replace: bool,
}

/// What was written for one target.
#[derive(Clone, Debug)]
pub struct Exported {
    pub folder: PathBuf,
    pub zip: PathBuf,
    pub zip_bytes: usize,
}

impl Exported {
    pub fn size(&self) -> String {
        format!("{:.1} MB", self.zip_bytes as f64 / 1e6)
    }
}

/// The name of a game's player, which must not be that of a file beside it.
pub fn file_name(title: &str) -> String {
    let name = store::file_name(title);
    let is_taken = [pack::FILE_NAME, notices::FILE_NAME].map(fold).contains(&fold(&name));
    if is_taken { format!("Play {name}") } else { name }
}

/// Checks the game as it is on disk, and exports it. If it is refused, nothing has been written.
pub fn export(order: &Order) -> Result<Vec<Exported>> {
    let loader = Loader::open(&order.game)?;
    let pack = pack(&loader)?;
    let title = loader.game().title();
    let (name, credits) = (file_name(title), notices::of_game(loader.folder(), &pack)?);
    let (mut exported, mut written) = (Vec::new(), Vec::new());
    for &target in &order.targets {
        let mut files = order.players.files(target, &name)?;
        files.push(File::plain(pack::FILE_NAME, pack.bytes()));
        let libraries = order.players.notices(target)?;
        files.push(File::plain(
            notices::FILE_NAME,
            [&credits, notices::LIBRARIES, &libraries].concat().into_bytes(),
        ));
        if target == Target::Web {
            files.push(File::plain("index.html", page(title, &files).into_bytes()));
        }
        let stem = format!("{name}-{}", target.word());
        // Game sites look for index.html at the top of a zip; people expect one folder there.
        // The web's is the smallest, so it can afford the slowest compression.
        let (top, level) = if target == Target::Web { (String::new(), 9) } else { (format!("{stem}/"), 6) };
        let zip = File::plain(&format!("{stem}.zip"), output::zip(&top, &files, level)?);
        let (folder, zip_bytes) = (order.out.join(&stem), zip.bytes.len());
        exported.push(Exported { folder, zip: order.out.join(&zip.name), zip_bytes });
        written.extend(files.into_iter().map(|file| File { name: format!("{stem}/{}", file.name), ..file }));
        written.push(zip);
    }
    // Images are read after the text, so a save in between would ship parts of two versions.
    ensure!(
        loader.folder().scan()?.iter().eq(loader.sources().iter()),
        "the game changed during the export, so nothing was written: export again"
    );
    output::write(&order.out, &written, order.replace)?;
    Ok(exported)
}

/// The page that loads these files. It is told their sizes, which a server that compresses does not say.
fn page(title: &str, files: &[File]) -> String {
    let sizes: serde_json::Map<_, _> =
        files.iter().map(|file| (file.name.clone(), file.bytes.len().into())).collect();
    PAGE.replace("{{sizes}}", &serde_json::Value::from(sizes).to_string())
        .replace("{{title}}", &html_escape::encode_double_quoted_attribute(title))
}
