//! From a character's own units, with y down, to the game's, with y up.

use super::formats::air::Clsn;
use super::states::rounded;
use kumite_engine::data::{Area, Decimal, Exactly, Point};
use kumite_engine::limits;

/// The screen that a character without `localcoord` was made for.
pub const USUAL_SCREEN: [f64; 2] = [320.0, 240.0];
/// The power in one of MUGEN's bars.
pub const POWER_BAR: f64 = 1000.0;

#[derive(Clone, Copy)]
pub struct Units {
    /// The width of the character's screen.
    pub width: f64,
    /// World units for each of the character's.
    pub length: f64,
    /// World units for each pixel of its sprites and boxes, across and up.
    pub pixel: [f64; 2],
    /// Points of meter for each of power.
    pub meter: f64,
}

impl Default for Units {
    fn default() -> Self {
        Self { width: USUAL_SCREEN[0], length: 1.0, pixel: [1.0; 2], meter: 1.0 }
    }
}

/// The nearest number that a file can hold.
pub fn decimal(value: f64) -> Decimal {
    let limit = f64::from(limits::DISTANCE);
    Decimal::try_from(rounded(value).clamp(-limit, limit)).unwrap_or_default()
}

pub fn point(values: [f64; 2]) -> Point {
    Exactly(values.map(decimal))
}

impl Units {
    pub fn offset(self, [x, y]: [f64; 2]) -> Point {
        point([x * self.pixel[0], -y * self.pixel[1]])
    }

    /// Boxes that have no area are left out: nothing can overlap them.
    pub fn areas(self, boxes: &[Clsn]) -> Vec<Area> {
        let [across, up] = self.pixel;
        let area = |&[x1, y1, x2, y2]: &Clsn| {
            let sides =
                [x1.min(x2) * across, -y1.max(y2) * up, (x1 - x2).abs() * across, (y1 - y2).abs() * up];
            Exactly(sides.map(decimal))
        };
        boxes.iter().map(area).filter(|area| area.0[2].0 > 0 && area.0[3].0 > 0).collect()
    }
}
