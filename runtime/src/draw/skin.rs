//! The game's own colours, words and fonts, and lettering in them.

use crate::folder::GameFolder;
use egui::text::{LayoutJob, TextWrapping};
use egui::{Align, Align2, Color32, Context, FontData, FontFamily, FontId, Painter, Pos2, Rect, Vec2, vec2};
use kumite_engine::data::{Color, Tone};
use kumite_engine::hash::hash_of;
use kumite_engine::rules::Screens;
use std::collections::HashMap;
use std::io;
use std::sync::Arc;

/// A line that is too long shrinks to this share of its size before it is cut short.
const SMALLEST_SHARE: f32 = 0.6;
/// Text smaller than this, in points, has a shadow in place of an outline.
const OUTLINED_SIZE: f32 = 36.0;
/// Smaller letters than these would run together if they were thickened.
const THICKENED_SIZE: f32 = 14.0;

/// egui panics on a font that it cannot parse, so none reaches it unchecked.
pub fn check_font(bytes: &[u8]) -> io::Result<()> {
    skrifa::FontRef::from_index(bytes, 0)
        .map(drop)
        .map_err(|_| io::Error::other("it is not a TrueType or OpenType font"))
}

/// The fonts that have been read, by path; none for one that cannot be.
#[derive(Default)]
pub(super) struct Fonts(HashMap<String, Option<(String, Arc<FontData>)>>);

impl Fonts {
    pub fn forget(&mut self, path: &str) {
        self.0.remove(path);
    }

    pub fn skin(&mut self, context: &Context, folder: &GameFolder, screens: &Arc<Screens>) -> Skin {
        let file = &screens.file;
        let fonts = [file.font.as_ref(), file.heading_font.as_ref().or(file.font.as_ref())].map(|path| {
            let read = |path: &String| {
                let bytes = folder.read(path).ok().filter(|bytes| check_font(bytes).is_ok())?;
                Some((format!("{path} {:x}", hash_of(&bytes)), Arc::new(FontData::from_owned(bytes))))
            };
            self.0.entry(path?.clone()).or_insert_with_key(read).clone()
        });
        let family = |name: &String| FontFamily::Name(name.as_str().into());
        let ready = fonts.iter().flatten().all(|(name, _)| {
            context.fonts(|installed| installed.definitions().families.contains_key(&family(name)))
        });
        if !ready {
            let mut all = context.fonts(|installed| installed.definitions().clone());
            for (name, data) in fonts.iter().flatten() {
                let fallbacks = all.families.get(&FontFamily::Proportional).into_iter().flatten();
                all.families.insert(family(name), [name].into_iter().chain(fallbacks).cloned().collect());
                all.font_data.insert(name.clone(), data.clone());
            }
            context.set_fonts(all);
            context.request_repaint();
        }
        let families = fonts.map(|font| font.map_or(FontFamily::Proportional, |(name, _)| family(&name)));
        Skin { screens: screens.clone(), families: ready.then_some(families) }
    }
}

/// How some text is set. Sizes are in the units of whoever writes it.
#[derive(Clone, Copy)]
pub struct Lettering {
    pub size: f32,
    pub color: Color32,
    pub anchor: Align2,
    /// It shrinks, or wraps, to stay within this.
    pub width: f32,
    pub wraps: bool,
    pub heading: bool,
}

impl Lettering {
    pub fn left(self) -> Self {
        Self { anchor: Align2::LEFT_CENTER, ..self }
    }

    pub fn right(self) -> Self {
        Self { anchor: Align2::RIGHT_CENTER, ..self }
    }

    pub fn within(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// A centred paragraph that hangs from its place.
    pub fn wrapped(self, width: f32) -> Self {
        Self { width, wraps: true, anchor: Align2::CENTER_TOP, ..self }
    }

    pub fn heading(self) -> Self {
        Self { heading: true, ..self }
    }

    pub fn scaled(self, unit: f32) -> Self {
        Self { size: self.size * unit, width: self.width * unit, ..self }
    }
}

#[derive(Clone)]
pub struct Skin {
    screens: Arc<Screens>,
    /// For text and for headings. None on the one frame in which a font is being installed.
    families: Option<[FontFamily; 2]>,
}

impl std::ops::Deref for Skin {
    type Target = Screens;

    fn deref(&self) -> &Screens {
        &self.screens
    }
}

impl Skin {
    pub fn tone(&self, tone: Tone) -> Color32 {
        let Color([r, g, b, a]) = self.screens.color(tone);
        Color32::from_rgba_unmultiplied(r, g, b, a)
    }

    /// Centred on its place.
    pub fn lettering(&self, size: f32, tone: Tone) -> Lettering {
        let (color, anchor) = (self.tone(tone), Align2::CENTER_CENTER);
        Lettering { size, color, anchor, width: f32::INFINITY, wraps: false, heading: false }
    }

    /// Draws outlined text, and says where it went.
    pub fn write(&self, painter: &Painter, at: Pos2, lettering: Lettering, text: &str) -> Rect {
        let Lettering { size, color, anchor, width, wraps, heading } = lettering;
        let Some(families) = &self.families else { return Rect::from_pos(at) };
        let family = &families[usize::from(heading)];
        let lay_out = |size: f32, wrap: TextWrapping| {
            let font = FontId::new(size.round().clamp(4.0, 200.0), family.clone());
            let mut job = LayoutJob::simple(text.into(), font, color, wrap.max_width);
            (job.wrap, job.halign) = (wrap, if wraps { Align::Center } else { Align::Min });
            painter.layout_job(job)
        };
        let mut galley =
            lay_out(size, TextWrapping::wrap_at_width(if wraps { width } else { f32::INFINITY }));
        if !wraps && galley.size().x > width {
            let share = (width / galley.size().x).max(SMALLEST_SHARE);
            galley = lay_out((size * share).floor(), TextWrapping::truncate_at_width(width + 1.0));
        }
        let rect = anchor.anchor_size(at, galley.size());
        let stamp = |shift: Vec2, color| {
            let corner = rect.min - galley.rect.min.to_vec2() + shift;
            painter.galley_with_override_text_color(corner, galley.clone(), color);
        };
        let ring = |count: u8, reach: f32, color| {
            let turn = std::f32::consts::TAU / f32::from(count);
            (0..count).for_each(|step| stamp(Vec2::angled(f32::from(step) * turn) * reach, color));
        };
        let (large, outline) = (size >= OUTLINED_SIZE, self.tone(Tone::Outline));
        if large {
            ring(8, size * 0.05 + 1.0, outline);
        } else {
            ring(4, size * 0.03 + 1.0, outline);
            stamp(Vec2::splat(size * 0.04 + 1.0), outline);
        }
        // The one font that is bundled is light, and is drawn several times over to give it weight.
        match *family == FontFamily::Proportional {
            true if large => ring(8, size * 0.022, color),
            true if size >= THICKENED_SIZE => {
                [0.0, 1.0].into_iter().for_each(|x| stamp(vec2(x / painter.pixels_per_point(), 0.0), color))
            }
            _ => stamp(Vec2::ZERO, color),
        }
        rect
    }
}
