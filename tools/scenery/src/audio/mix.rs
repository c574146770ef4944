//! What is done to samples once the voices have played.

/// Adds a room's reverberation and its tail. `size` scales the room; two sizes make a stereo pair.
pub fn reverberate(samples: &mut Vec<f32>, rate: f32, amount: f32, size: f32) {
    const ECHOES: [f32; 6] = [0.0297, 0.0371, 0.0411, 0.0437, 0.0533, 0.0619];
    /// Seconds to fall by 60 dB.
    const TAIL: f32 = 0.9;
    if amount == 0. {
        return;
    }
    samples.resize(samples.len() + (TAIL * rate) as usize, 0.);
    let dry = samples.clone();
    for (echo, sign) in ECHOES.into_iter().zip([1., -1.].into_iter().cycle()) {
        let mut delay = vec![0.; (echo * size * rate) as usize];
        let feedback = 0.001_f32.powf(echo * size / TAIL);
        let mut dulled = 0.;
        for (index, (sample, dry)) in samples.iter_mut().zip(&dry).enumerate() {
            let slot = index % delay.len();
            dulled += (delay[slot] - dulled) * 0.6;
            delay[slot] = dry + dulled * feedback;
            *sample += dulled * amount * sign / 3.;
        }
    }
}

/// Removes what lies under 25 Hz, any constant offset included.
pub fn remove_rumble(samples: &mut [f32], rate: f32) {
    let mut rumble = 0.;
    for sample in samples {
        rumble += (*sample - rumble) * 25. * std::f32::consts::TAU / rate;
        *sample -= rumble;
    }
}

pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0., |peak, sample| sample.abs().max(peak))
}

pub fn rms(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

pub fn from_decibels(decibels: f32) -> f32 {
    10_f32.powf(decibels / 20.)
}
