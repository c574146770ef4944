//! Shapes as sets of whole pixels, with y down, so that nothing is ever anti-aliased.

use tiny_skia::{FillRule, Mask, PathBuilder, Transform};

/// Lets a drawing mix whole and fractional coordinates without casts.
pub trait Coordinate: Into<f64> + Copy {}
impl<T: Into<f64> + Copy> Coordinate for T {}

#[derive(Clone, Default)]
pub struct Shape(pub Vec<(i32, i32)>);

impl Shape {
    pub fn only(mut self, keep: impl Fn(f64, f64) -> bool) -> Self {
        self.0.retain(|&(x, y)| keep(x.into(), y.into()));
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

impl FromIterator<Shape> for Shape {
    fn from_iter<I: IntoIterator<Item = Shape>>(shapes: I) -> Self {
        shapes.into_iter().fold(Self::default(), Self::and)
    }
}

fn whole(value: impl Coordinate) -> i32 {
    (value.into() + 0.5).floor() as i32
}

pub fn rect(
    x: impl Coordinate,
    y: impl Coordinate,
    width: impl Coordinate,
    height: impl Coordinate,
) -> Shape {
    let (left, top) = (whole(x), whole(y));
    let row = |y| (left..left + whole(width)).map(move |x| (x, y));
    Shape((top..top + whole(height)).flat_map(row).collect())
}

/// An ellipse, from its centre and radii.
pub fn oval(x: impl Coordinate, y: impl Coordinate, across: impl Coordinate, down: impl Coordinate) -> Shape {
    let (cx, cy, rx, ry) = (x.into(), y.into(), across.into(), down.into());
    rect(cx - rx - 1., cy - ry - 1., 2. * rx + 3., 2. * ry + 3.)
        .only(|x, y| ((x - cx) / (rx + 0.3)).hypot((y - cy) / (ry + 0.3)) < 1.)
}

pub fn polygon(corners: &[(impl Coordinate, impl Coordinate)]) -> Shape {
    let trace = || {
        let mut outline = PathBuilder::new();
        for &(x, y) in corners {
            let (x, y) = (x.into() as f32, y.into() as f32);
            if outline.is_empty() { outline.move_to(x, y) } else { outline.line_to(x, y) }
        }
        let path = outline.finish()?;
        let bounds = path.bounds().round_out()?;
        let mut mask = Mask::new(bounds.width(), bounds.height())?;
        let mask_from_shape = Transform::from_translate(-bounds.x() as f32, -bounds.y() as f32);
        mask.fill_path(&path, FillRule::Winding, false, mask_from_shape);
        let area = rect(bounds.x(), bounds.y(), bounds.width(), bounds.height());
        let covered = area.0.into_iter().zip(mask.data()).filter(|(_, cover)| **cover > 0);
        Some(Shape(covered.map(|(pixel, _)| pixel).collect()))
    };
    trace().unwrap_or_default()
}

/// A stroke through `points`, whose thickness goes from `first` to `last`.
pub fn limb(points: &[(impl Coordinate, impl Coordinate)], first: f64, last: f64) -> Shape {
    let mut shape = Shape::default();
    for (index, pair) in points.windows(2).enumerate() {
        let [(ax, ay), (bx, by)] = [pair[0], pair[1]].map(|(x, y)| (x.into(), y.into()));
        let steps = (bx - ax).abs().max((by - ay).abs()).ceil().max(1.);
        for step in 0..=steps as i32 {
            let t = f64::from(step) / steps;
            let (x, y) = (ax + (bx - ax) * t, ay + (by - ay) * t);
            let width = first + (last - first) * (index as f64 + t) / (points.len() - 1) as f64;
            shape = shape.and(if width < 3. {
                rect(x, y, width, width)
            } else {
                oval(x, y, width / 2., width / 2.)
            });
        }
    }
    shape
}

pub fn line(points: &[(impl Coordinate, impl Coordinate)]) -> Shape {
    limb(points, 1., 1.)
}

/// A rope that hangs `sag` below the straight line between its ends.
pub fn rope(from: (i32, i32), to: (i32, i32), sag: f64) -> Shape {
    let point = |step| {
        let t = f64::from(step) / 12.;
        let between = |a: i32, b: i32| f64::from(a) + f64::from(b - a) * t;
        (between(from.0, to.0), between(from.1, to.1) + sag * 4. * t * (1. - t))
    };
    line(&(0..=12).map(point).collect::<Vec<_>>())
}

/// Sign lettering, three dots by five; each octal digit is a row.
pub fn lettering(text: &str, left: i32, top: i32, dot: i32) -> Shape {
    const ALPHABET: [u16; 26] = [
        0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152, 0o55655,
        0o44447, 0o57755, 0o65555, 0o75557, 0o65644, 0o25573, 0o65655, 0o34216, 0o72222, 0o55557, 0o55552,
        0o55775, 0o55255, 0o55222, 0o71247,
    ];
    let letters = (0..).zip(text.bytes()).filter(|(_, letter)| letter.is_ascii_uppercase());
    letters
        .flat_map(|(place, letter)| {
            let glyph = ALPHABET[usize::from(letter - b'A')];
            (0..15)
                .filter(move |bit| (glyph >> (14 - bit)) & 1 == 1)
                .map(move |bit| rect(left + (place * 4 + bit % 3) * dot, top + bit / 3 * dot, dot, dot))
        })
        .collect()
}
