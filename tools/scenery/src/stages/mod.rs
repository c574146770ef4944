//! The stages. Every layer is drawn as the resting camera sees it: x from the middle of the view,
//! y down from its top.

mod dojo;
mod harbor;
mod props;
mod rooftop;

use std::{fmt::Write, fs, path::Path};

use anyhow::Result;

use crate::canvas::Canvas;

pub const ALL: [Stage; 3] = [dojo::STAGE, harbor::STAGE, rooftop::STAGE];

const WIDTH: i32 = 768;
const VIEW_WIDTH: i32 = 426;
const VIEW_HEIGHT: i32 = 240;
const FLOOR: i32 = 24;
const CAMERA_RISE: i32 = 48;
/// Drawn beyond every edge, for screen shake.
const MARGIN: i32 = 8;
/// The row where the ground begins.
const GROUND: i32 = VIEW_HEIGHT - FLOOR - 25;

pub struct Stage {
    pub id: &'static str,
    pub tune: &'static str,
    name: &'static str,
    color: u32,
    layers: &'static [Layer],
}

struct Layer {
    name: &'static str,
    parallax: f64,
    drift: Option<f64>,
    draw: fn(&mut Canvas),
}

impl Layer {
    const fn fixed(name: &'static str, parallax: f64, draw: fn(&mut Canvas)) -> Self {
        Self { name, parallax, drift: None, draw }
    }

    const fn drifting(name: &'static str, parallax: f64, drift: f64, draw: fn(&mut Canvas)) -> Self {
        Self { name, parallax, drift: Some(drift), draw }
    }

    /// A blank picture that covers the view wherever the camera goes.
    fn canvas(&self) -> Canvas {
        let reach = |camera: i32| (f64::from(camera) * self.parallax).ceil() as i32 + MARGIN;
        let half = match self.drift {
            Some(_) => WIDTH / 2,
            None => VIEW_WIDTH / 2 + reach((WIDTH - VIEW_WIDTH) / 2),
        };
        let mut canvas = Canvas::new(-half..half, -reach(CAMERA_RISE)..VIEW_HEIGHT + MARGIN);
        canvas.wraps = self.drift.is_some();
        canvas
    }
}

impl Stage {
    pub fn save(&self, folder: &Path) -> Result<()> {
        let Self { name, color, .. } = self;
        let mut text = format!(
            r##"#:schema ../../schemas/stage.schema.json
name = "{name}"
width = {WIDTH}
floor = {FLOOR}            # height of the floor line above the bottom of the view
start = 70            # each fighter starts this far from the centre
color = "#{color:06x}"     # behind all layers
music = "music.ogg"

# Layers go from back to front. A parallax of 0 stays with the camera, and 1 with the floor.
# The offset places the image's bottom centre, from the stage's centre on the floor line, y up.
"##
        );
        for layer in self.layers {
            let mut canvas = layer.canvas();
            (layer.draw)(&mut canvas);
            let image = format!("{}.png", layer.name);
            canvas.save_indexed(&folder.join(&image))?;
            writeln!(text, "\n[[layers]]\nimage = \"{image}\"")?;
            writeln!(text, "parallax = {:?}\noffset = [0, {}]", layer.parallax, -FLOOR - MARGIN)?;
            if let Some(drift) = layer.drift {
                writeln!(text, "repeat = true\ndrift = {drift:?}")?;
            }
        }
        Ok(fs::write(folder.join("stage.toml"), text)?)
    }
}
