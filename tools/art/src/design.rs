//! What is written under `tools/art/`: a figure's build, costume and poses.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use glam::Vec2;
use indexmap::IndexMap;
use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    cloth::Ribbon,
    palette::Palettes,
    shape::{Mark, Shape},
    skeleton::Build,
};

/// One figure, with the shared library merged in.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Design {
    pub(crate) build: Build,
    pub(crate) palettes: Palettes,
    /// The costume, from back to front within each layer.
    pub(crate) pieces: Vec<Piece>,
    #[serde(default)]
    pub(crate) faces: Faces,
    /// One cell for every sheet. Without it, each sheet is cropped to its pictures.
    pub(crate) grid: Option<Grid>,
    /// Shared sheets that this figure goes without.
    #[serde(default)]
    without: Vec<String>,
    #[serde(default)]
    pub(crate) props: IndexMap<String, Vec<Piece>>,
    #[serde(default)]
    pub(crate) poses: IndexMap<String, String>,
    #[serde(default)]
    pub(crate) sheets: IndexMap<String, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Anatomy {
    pieces: IndexMap<String, Piece>,
    props: IndexMap<String, Vec<Piece>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SharedPoses {
    poses: IndexMap<String, String>,
    sheets: IndexMap<String, Vec<String>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grid {
    pub cell: [i32; 2],
    pub origin: [i32; 2],
}

/// Eyes, brows and mouth are too small for outlines, so they are placed pixel by pixel.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Faces {
    /// The top left corner of each picture, on the head.
    pub corner: Vec2,
    pub legend: IndexMap<char, String>,
    pub pictures: IndexMap<String, Vec<String>>,
}

/// Where a piece is in the stack. Pieces of `Arm` and `Leg` are drawn once for each side.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    Back,
    Arm,
    Leg,
    Seat,
    #[default]
    Trunk,
    Head,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Finish {
    /// Lit as a rounded solid, with a line around it.
    #[default]
    Round,
    /// Lit from the front, as a face is, so that features stay readable.
    Soft,
    /// Brightest in the middle, with no line.
    Glow,
}

/// Outlines that are filled and shaded as one solid.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Piece {
    /// A piece of `anatomy.toml`, which gives the layer and finish, and adds its shapes and marks.
    like: Option<String>,
    pub layer: Layer,
    pub ink: String,
    pub finish: Finish,
    /// Drawn only with this hand (`fist`, `open`), or only in the `portrait`.
    pub when: Option<String>,
    pub shapes: Vec<Shape>,
    pub ribbon: Option<Ribbon>,
    /// Painted on the piece, and clipped to it.
    pub marks: Vec<Mark>,
    /// Marks too fine for anything but the portrait.
    pub fine: Vec<Mark>,
    /// How far the outline wavers from cell to cell, for flames.
    pub flicker: f32,
}

impl Design {
    /// The ids of the figures under `folder`, in order.
    pub fn ids(folder: &Path) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        for entry in fs::read_dir(folder.join("figures"))? {
            let path = entry?.path();
            ids.extend(path.file_stem().map(|id| id.to_string_lossy().into_owned()));
        }
        ids.sort();
        Ok(ids)
    }

    /// Reads `figures/<id>.toml` and the shared files beside that folder.
    pub fn load(folder: &Path, id: &str) -> Result<Self> {
        let mut design: Self = read(&folder.join(format!("figures/{id}.toml")))?;
        let anatomy: Anatomy = read(&folder.join("anatomy.toml"))?;
        let shared: SharedPoses = read(&folder.join("poses.toml"))?;
        for piece in &mut design.pieces {
            piece.inherit(&anatomy.pieces)?;
        }
        design.props = anatomy.props.into_iter().chain(design.props).collect();
        design.poses = shared.poses.into_iter().chain(design.poses).collect();
        design.sheets = shared.sheets.into_iter().chain(design.sheets).collect();
        design.sheets.retain(|id, _| !design.without.contains(id));
        Ok(design)
    }

    /// The names of the sheets that this figure has.
    pub fn sheet_names(&self) -> impl Iterator<Item = &str> {
        self.sheets.keys().map(String::as_str)
    }
}

impl Piece {
    fn inherit(&mut self, library: &IndexMap<String, Piece>) -> Result<()> {
        let Some(name) = &self.like else {
            return Ok(());
        };
        let base =
            library.get(name).with_context(|| format!("anatomy.toml has no piece called `{name}`"))?.clone();
        (self.layer, self.finish, self.when) = (base.layer, base.finish, base.when);
        self.shapes.splice(..0, base.shapes);
        self.marks.splice(..0, base.marks);
        self.fine.splice(..0, base.fine);
        Ok(())
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let context = || format!("in {}", path.display());
    toml::from_str(&fs::read_to_string(path).with_context(context)?).with_context(context)
}
