//! Repeatable randomness, by position.

/// A value in 0..1 for each whole cell.
pub fn speck(x: impl Into<f64>, y: impl Into<f64>) -> f64 {
    let cell = |value: f64| value.floor() as i64 as u64;
    let seed = cell(x.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        ^ cell(y.into()).wrapping_mul(0xc2b2_ae3d_27d4_eb4f);
    fastrand::Rng::with_seed(seed).f64()
}

/// Smooth noise in -1..1, with features one unit across.
pub fn smooth(x: f64, y: f64) -> f64 {
    let blend = |a: f64, b: f64, at: f64| {
        let t = at.rem_euclid(1.);
        a + (b - a) * t * t * (3. - 2. * t)
    };
    let row = |y: f64| blend(speck(x, y), speck(x + 1., y), x);
    blend(row(y), row(y + 1.), y) * 2. - 1.
}

/// Smooth noise with finer detail on top.
pub fn rough(x: f64, y: f64) -> f64 {
    smooth(x, y) * 0.6 + smooth(x * 2.1 + 7., y * 2.1) * 0.3 + smooth(x * 4.7, y * 4.7 + 3.) * 0.15
}
