//! The synthesiser: one oscillator through a swept filter, a drive and an envelope.

use std::f32::consts::{PI, TAU};

use serde::Deserialize;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Wave {
    #[default]
    Sine,
    Triangle,
    Saw,
    Square,
    Noise,
}

/// Each pair is a frequency at the start and one that it glides to.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Filter {
    Low([f32; 2]),
    Band([f32; 2]),
    High([f32; 2]),
}

/// One part of a sound or an instrument. Times are in seconds.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Voice {
    wave: Wave,
    /// From and to: multiples of the note in a melodic instrument, otherwise hertz.
    pitch: [f32; 2],
    /// How long the pitch and the filter take to arrive.
    glide: f32,
    /// When the voice starts.
    at: f32,
    attack: f32,
    /// How long it takes to fall by 40 dB, ending there; without it, the voice holds with the note.
    decay: Option<f32>,
    /// Phase modulation: frequency ratio, depth in radians, and the time in which that fades.
    fm: [f32; 3],
    /// Rate in hertz and depth in semitones.
    vibrato: [f32; 2],
    filter: Option<Filter>,
    resonance: f32,
    drive: f32,
    gain: f32,
}

impl Default for Voice {
    fn default() -> Self {
        Self {
            wave: Wave::Sine,
            pitch: [1.; 2],
            glide: 0.1,
            at: 0.,
            attack: 0.002,
            decay: None,
            fm: [1., 0., 1.],
            vibrato: [0.; 2],
            filter: None,
            resonance: 0.7,
            drive: 0.,
            gain: 1.,
        }
    }
}

/// Every voice ends with a fade at least this long, so that none clicks.
const RELEASE: f32 = 0.03;

#[derive(Clone, Copy)]
pub struct Note {
    pub start: f32,
    pub held: f32,
    pub hertz: f32,
    pub gain: f32,
}

impl Voice {
    /// Adds the note to `samples`, lengthening them if need be.
    pub fn play(&self, note: Note, rate: f32, samples: &mut Vec<f32>) {
        let length = self.decay.map_or(note.held, |decay| self.attack + decay) + RELEASE;
        // Drive lifts a tail, so a long one needs a long fade.
        let release = self.decay.map_or(RELEASE, |decay| RELEASE + decay * 0.4);
        let first = ((note.start + self.at) * rate) as usize;
        let end = first + (length * rate) as usize;
        samples.resize(samples.len().max(end), 0.);
        let mut random = fastrand::Rng::with_seed((first + end) as u64);
        let (mut phase, mut modulator, mut state) = (0_f32, 0_f32, [0.; 2]);
        for (index, sample) in samples[first..end].iter_mut().enumerate() {
            let time = index as f32 / rate;
            let progress = 1. - (1. - (time / self.glide).min(1.)).powi(2);
            let glide = |[from, to]: [f32; 2]| from * (to / from).powf(progress);
            let vibrato = (time * self.vibrato[0] * TAU).sin() * self.vibrato[1] * (time * 4.).min(1.);
            let step = note.hertz * glide(self.pitch) * (vibrato / 12.).exp2() / rate;
            let bend = (modulator * TAU).sin() * self.fm[1] * (-time / self.fm[2]).exp() / TAU;
            let at = (phase + bend).rem_euclid(1.);
            let mut value = match self.wave {
                Wave::Sine => (at * TAU).sin(),
                Wave::Triangle => 1. - 4. * ((at + 0.25).fract() - 0.5).abs(),
                Wave::Saw => saw(at, step),
                Wave::Square => saw(at, step) - saw((at + 0.5).fract(), step),
                Wave::Noise => random.f32() * 2. - 1.,
            };
            phase = (phase + step).fract();
            modulator = (modulator + step * self.fm[0]).fract();
            if let Some(filter @ (Filter::Low(sweep) | Filter::Band(sweep) | Filter::High(sweep))) =
                self.filter
            {
                value = filter.pass(value, glide(sweep) / rate, self.resonance, &mut state);
            }
            value *= self.decay.map_or(1., |decay| 0.01_f32.powf((time - self.attack).max(0.) / decay));
            if self.drive > 0. {
                value = (value * self.drive).tanh();
            }
            let edges = (time / self.attack).min(1.).powi(2) * ((length - time) / release).min(1.);
            *sample += value * edges * self.gain * note.gain;
        }
    }
}

/// A sawtooth whose jump is rounded over one sample each way, against aliasing.
fn saw(phase: f32, step: f32) -> f32 {
    let near = |distance: f32| (1. - distance / step).max(0.).powi(2);
    2. * phase - 1. + near(phase) - near(1. - phase)
}

impl Filter {
    /// A trapezoidal state-variable filter, which stays stable while it is swept.
    fn pass(self, input: f32, cutoff: f32, resonance: f32, state: &mut [f32; 2]) -> f32 {
        let (gain, damping) = ((PI * cutoff.min(0.45)).tan(), 1. / resonance);
        let band = (state[0] + gain * (input - state[1])) / (1. + gain * (gain + damping));
        let low = state[1] + gain * band;
        *state = [2. * band - state[0], 2. * low - state[1]];
        match self {
            Self::Low(_) => low,
            Self::Band(_) => band,
            Self::High(_) => input - damping * band - low,
        }
    }
}
