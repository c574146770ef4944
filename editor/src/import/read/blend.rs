//! Aseprite's blend modes: those of the W3C's "Compositing and Blending", with addition, subtraction and division.
//!
//! `aseprite-loader` has its own, but gives wrong colours for soft light, hue, saturation, colour and luminosity.

use aseprite_loader::binary::blend_mode::BlendMode;
use image::Rgba;
use std::array;

/// Each from 0 to 1.
type Rgb = [f64; 3];

/// `value` times a share of 255. Below zero this is not always the nearest, and nor is Aseprite's.
fn scaled(value: i32, share: u8) -> i32 {
    let product = value * i32::from(share) + 128;
    (product + (product >> 8)) >> 8
}

pub fn times(a: u8, b: u8) -> u8 {
    scaled(a.into(), b) as u8
}

/// What shows when a layer's pixel is put on what is behind it.
pub fn blend(back: Rgba<u8>, front: Rgba<u8>, mode: BlendMode, opacity: u8) -> Rgba<u8> {
    let own = times(front[3], opacity);
    if back[3] == 0 {
        return Rgba([front[0], front[1], front[2], own]);
    }
    let alpha = own + (back[3] - times(back[3], own));
    let over = |channel: usize, value: u8| {
        let behind = i32::from(back[channel]);
        behind + (i32::from(value) - behind) * i32::from(own) / i32::from(alpha)
    };
    let mut color: [i32; 3] = array::from_fn(|channel| over(channel, front[channel]));
    if mode != BlendMode::Normal {
        let [behind, ahead] = [back, front].map(|it| array::from_fn(|at| f64::from(it[at]) / 255.0));
        for (channel, value) in mixed(behind, ahead, mode).into_iter().enumerate() {
            let whole = over(channel, (value * 255.0).round() as u8);
            // The mode counts for as much as there is behind to mix with.
            for share in [back[3], times(back[3], own)] {
                color[channel] += scaled(whole - color[channel], share);
            }
        }
    }
    Rgba([color[0] as u8, color[1] as u8, color[2] as u8, alpha])
}

fn mixed(back: Rgb, front: Rgb, mode: BlendMode) -> Rgb {
    match mode {
        BlendMode::Hue => lit(saturated(front, spread(back)), luminosity(back)),
        BlendMode::Saturation => lit(saturated(back, spread(front)), luminosity(back)),
        BlendMode::Color => lit(front, luminosity(back)),
        BlendMode::Luminosity => lit(back, luminosity(front)),
        _ => array::from_fn(|at| channel(back[at], front[at], mode).clamp(0.0, 1.0)),
    }
}

fn channel(back: f64, front: f64, mode: BlendMode) -> f64 {
    let divided = |above: f64, below: f64| if above == 0.0 { 0.0 } else { above / below };
    match mode {
        BlendMode::Multiply => back * front,
        BlendMode::Screen => back + front - back * front,
        BlendMode::Overlay => channel(front, back, BlendMode::HardLight),
        BlendMode::Darken => back.min(front),
        BlendMode::Lighten => back.max(front),
        BlendMode::ColorDodge => divided(back, 1.0 - front),
        BlendMode::ColorBurn => 1.0 - divided(1.0 - back, front),
        BlendMode::HardLight if front <= 0.5 => back * 2.0 * front,
        BlendMode::HardLight => channel(back, 2.0 * front - 1.0, BlendMode::Screen),
        BlendMode::SoftLight if front <= 0.5 => back - (1.0 - 2.0 * front) * back * (1.0 - back),
        BlendMode::SoftLight => {
            let lighter = if back <= 0.25 { ((16.0 * back - 12.0) * back + 4.0) * back } else { back.sqrt() };
            back + (2.0 * front - 1.0) * (lighter - back)
        }
        BlendMode::Difference => (back - front).abs(),
        BlendMode::Exclusion => back + front - 2.0 * back * front,
        BlendMode::Addition => back + front,
        BlendMode::Subtract => back - front,
        BlendMode::Divide => divided(back, front),
        _ => front,
    }
}

fn luminosity([red, green, blue]: Rgb) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn extremes([red, green, blue]: Rgb) -> (f64, f64) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn spread(color: Rgb) -> f64 {
    let (least, most) = extremes(color);
    most - least
}

/// The same hue, with this much between its channels.
fn saturated(color: Rgb, wanted: f64) -> Rgb {
    let (least, most) = extremes(color);
    color.map(|value| if most > least { (value - least) * wanted / (most - least) } else { 0.0 })
}

/// The same hue at this luminosity, made greyer where a channel would leave its range.
fn lit(color: Rgb, wanted: f64) -> Rgb {
    let from_grey = color.map(|value| value - luminosity(color));
    let (least, most) = extremes(from_grey);
    let kept = (wanted / least.abs()).min((1.0 - wanted) / most.abs()).min(1.0);
    from_grey.map(|offset| wanted + offset * kept)
}
