//! Dresses a skeleton: every piece of the costume, from back to front.

use anyhow::{Context, Result};
use glam::{Affine2, IVec2, Vec2};

use crate::{
    canvas::{Canvas, Setting},
    design::{Design, Layer, Piece},
    mask::Mask,
    palette::{Color, DEEP, LIGHT, SHADE},
    pose::{Anchor, Limb, PlacedProp, Pose},
    shape::{Knot, Mark, Shape, curve},
    skeleton::{Chain, Skeleton},
    smear,
};

const PORTRAIT_ZOOM: f32 = 2.6;
/// The point of the head that a portrait is centred on.
const PORTRAIT_CENTRE: Vec2 = Vec2::new(0.5, 5.0);
const PROP_PART: u8 = u8::MAX;

/// A drawn pose.
pub struct Cell {
    pub canvas: Canvas,
    /// The corners of each named part, for placing boxes.
    pub extents: Vec<(&'static str, IVec2, IVec2)>,
}

struct Painter<'a> {
    design: &'a Design,
    pose: &'a Pose,
    skeleton: Skeleton,
    canvas_from_body: Affine2,
    /// How far through its waving the cloth is, in turns.
    phase: f32,
    portrait: bool,
    cell: Cell,
}

pub fn draw(design: &Design, pose: &Pose, phase: f32, portrait: bool) -> Result<Cell> {
    let skeleton = Skeleton::solve(&design.build, pose);
    let canvas_from_body = if portrait {
        let centre = skeleton.head.transform_point2(PORTRAIT_CENTRE);
        Affine2::from_scale(Vec2::splat(PORTRAIT_ZOOM)) * Affine2::from_translation(-centre)
    } else {
        Affine2::from_scale(Vec2::new(if pose.mirror { -1.0 } else { 1.0 }, 1.0))
    };
    let mut painter = Painter {
        design,
        pose,
        skeleton,
        canvas_from_body,
        phase,
        portrait,
        cell: Cell { canvas: Canvas::new(), extents: Vec::new() },
    };
    painter.props(true)?;
    painter.smears()?;
    if !pose.bodiless {
        painter.body()?;
    }
    painter.cell.canvas.outline();
    painter.props(false)?;
    Ok(painter.cell)
}

impl Painter<'_> {
    fn body(&mut self) -> Result<()> {
        let raised = |limb: Limb| self.pose.limbs[limb as usize].front;
        // Each layer has a depth, and a raised limb takes a second one.
        let limb = |limb: Limb, depth, raised_depth| {
            let layer = if limb.is_arm() { Layer::Arm } else { Layer::Leg };
            let depth = if raised(limb) { raised_depth } else { depth };
            (depth, layer, Some(limb))
        };
        let mut stack = [
            (1, Layer::Back, None),
            limb(Limb::FarArm, 2, 10),
            limb(Limb::FarLeg, 3, 8),
            (4, Layer::Seat, None),
            limb(Limb::NearLeg, 5, 9),
            (6, Layer::Trunk, None),
            (7, Layer::Head, None),
            limb(Limb::NearArm, 11, 11),
        ];
        stack.sort_by_key(|&(depth, ..)| depth);
        for (part, layer, limb) in stack {
            self.layer(part, layer, limb)?;
        }
        Ok(())
    }

    fn layer(&mut self, part: u8, layer: Layer, limb: Option<Limb>) -> Result<()> {
        let chain = limb.map_or_else(Chain::default, |limb| *self.skeleton.chain(limb));
        let seam = limb.map(|limb| {
            let radius = if limb.is_arm() { 5.0 } else { 11.0 };
            let joint = self.canvas_from_body.transform_point2(chain.upper.translation);
            (joint, radius * chain.upper.matrix2.x_axis.length())
        });
        let dim = layer == Layer::Back || limb.is_some_and(Limb::is_far);
        let setting = Setting { part, dim, seam };
        let open = limb.is_some_and(|limb| self.pose.limbs[limb as usize].open);
        let name = limb.map_or(if layer == Layer::Head { "head" } else { "body" }, Limb::word);
        for piece in self.design.pieces.iter().filter(|p| p.layer == layer) {
            let shown = match piece.when.as_deref() {
                Some("portrait") => self.portrait,
                Some(hand) => open == (hand == "open"),
                None => true,
            };
            if shown {
                self.piece(piece, &chain, setting, name)?;
            }
        }
        if layer == Layer::Head && !self.portrait {
            self.face()?;
        }
        Ok(())
    }

    fn piece(&mut self, piece: &Piece, chain: &Chain, setting: Setting, name: &'static str) -> Result<()> {
        let placed = |shape| self.placed(shape, chain, piece.flicker);
        let mut outlines: Vec<_> = piece.shapes.iter().map(placed).collect();
        if let Some(ribbon) = &piece.ribbon {
            let [root, towards] = placed(&ribbon.root)[..] else {
                anyhow::bail!("a ribbon's root is two points");
            };
            outlines.push(ribbon.outline(root.at, towards.at, self.pose.wind, self.phase));
        }
        let Some(mask) = self.mask(&outlines, false) else {
            return Ok(());
        };
        let ink = self.design.palettes.ink(&piece.ink)?;
        self.cell.canvas.draw_solid(&mask, ink, piece.finish, setting);
        let fine = piece.fine.iter().filter(|_| self.portrait);
        for mark in piece.marks.iter().chain(fine.collect::<Vec<_>>()) {
            self.mark(mark, chain, &mask)?;
        }
        if piece.ribbon.is_none() {
            self.measure(name, &mask);
        }
        Ok(())
    }

    fn mark(&mut self, mark: &Mark, chain: &Chain, piece: &Mask) -> Result<()> {
        let Some(mask) = self.mask(&[self.placed(&mark.shape, chain, 0.0)], mark.line) else {
            return Ok(());
        };
        let palettes = &self.design.palettes;
        let paint: Box<dyn Fn(Color) -> Color> = match mark.paint.as_str() {
            "light" => Box::new(|under| under.retoned(|_| LIGHT)),
            "shade" => Box::new(|under| under.retoned(|tone| (tone + 1).max(SHADE))),
            "crease" => Box::new(|under| under.retoned(|_| DEEP)),
            name => match palettes.ink(name) {
                Ok(ink) => Box::new(move |under| ink.tone(under.ink_and_tone().map_or(DEEP, |u| u.1))),
                Err(_) => {
                    let color = palettes.color(name)?;
                    Box::new(move |_| color)
                }
            },
        };
        for at in mask.pixels().filter(|&at| piece.covers(at)) {
            self.cell.canvas.repaint(at, &paint);
        }
        Ok(())
    }

    fn face(&mut self) -> Result<()> {
        let faces = &self.design.faces;
        if faces.pictures.is_empty() {
            return Ok(());
        }
        let name = &self.pose.face;
        let rows = faces.pictures.get(name);
        let rows = rows.with_context(|| format!("no face is called `{name}`"))?;
        let canvas_from_head = self.canvas_from_body * self.skeleton.head;
        for (y, row) in rows.iter().enumerate() {
            for (x, letter) in row.chars().enumerate() {
                let Some(color) = faces.legend.get(&letter) else {
                    continue;
                };
                let color = self.design.palettes.color(color)?;
                let on_head = faces.corner + Vec2::new(x as f32 + 0.5, -(y as f32) - 0.5);
                let at = canvas_from_head.transform_point2(on_head).floor().as_ivec2();
                let on_skin = |under| if under == Color::CLEAR { under } else { color };
                self.cell.canvas.repaint(at, on_skin);
            }
        }
        Ok(())
    }

    fn smears(&mut self) -> Result<()> {
        for &smear in &self.pose.smears {
            if let Some(mask) = self.mask(&smear::outlines(smear, &self.skeleton), false) {
                let ink = self.design.palettes.ink("smear")?;
                self.cell.canvas.draw_smear(&mask, ink);
            }
        }
        Ok(())
    }

    fn props(&mut self, behind: bool) -> Result<()> {
        for prop in self.pose.props.iter().filter(|prop| prop.behind == behind) {
            let PlacedProp { name, scale, .. } = prop;
            let pieces = self.design.props.get(name);
            let pieces = pieces.with_context(|| format!("no prop is called `{name}`"))?;
            let at = match prop.on {
                Anchor::Origin => prop.offset,
                Anchor::Head => prop.offset + self.skeleton.head.translation,
                Anchor::Tip(limb) => prop.offset + self.skeleton.tip(limb),
            };
            let angle = prop.angle.to_radians();
            let chain = Chain {
                end: Affine2::from_scale_angle_translation(Vec2::splat(*scale), angle, at),
                ..Chain::default()
            };
            let setting = Setting { part: PROP_PART, ..Setting::default() };
            for piece in pieces {
                self.piece(piece, &chain, setting, "prop")?;
            }
        }
        Ok(())
    }

    fn placed(&self, shape: &Shape, chain: &Chain, flicker: f32) -> Vec<Knot> {
        let place = |(index, knot): (usize, &Knot)| {
            // Each knot circles its place, out of step with its neighbours.
            let turns = self.phase + index as f32 * 0.38;
            let waver = Vec2::from_angle(turns * std::f32::consts::TAU) * flicker;
            let at = knot.at + waver * if knot.corner { 1.0 } else { 0.3 };
            Knot { at: self.skeleton.place(shape.bone, chain, at), ..*knot }
        };
        shape.knots.iter().enumerate().map(place).collect()
    }

    fn mask(&self, outlines: &[Vec<Knot>], traced: bool) -> Option<Mask> {
        let on_canvas = |knot: &Knot| Knot { at: self.canvas_from_body.transform_point2(knot.at), ..*knot };
        let path = |knots: &Vec<Knot>| curve(&knots.iter().map(on_canvas).collect::<Vec<_>>(), !traced);
        Mask::new(&outlines.iter().filter_map(path).collect::<Vec<_>>(), traced)
    }

    fn measure(&mut self, name: &'static str, mask: &Mask) {
        let extents = &mut self.cell.extents;
        for at in mask.pixels() {
            match extents.iter_mut().find(|(part, ..)| *part == name) {
                Some((_, low, high)) => (*low, *high) = (low.min(at), high.max(at + 1)),
                None => extents.push((name, at, at + 1)),
            }
        }
    }
}
