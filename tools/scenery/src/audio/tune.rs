//! Turns a score into a stereo loop. The README gives the notation.

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use serde::Deserialize;

use super::{
    mix,
    voice::{Note, Voice},
};

/// Sixteenth notes in a bar.
const STEPS: usize = 16;
/// The loop's RMS level in dBFS, which leaves room for the sound effects.
const LOUDNESS: f32 = -22.;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tune {
    tempo: f32,
    /// One a bar.
    chords: String,
    tracks: Vec<Track>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Track {
    instrument: String,
    /// The track's RMS level over the whole loop, in decibels relative to the others.
    level: f32,
    /// From -1, left, to 1.
    pan: f32,
    reverb: f32,
    /// Where the chords' roots lie. A track of drums has none.
    octave: Option<i32>,
    melody: String,
    patterns: Vec<String>,
    order: String,
}

/// A note of the score. Keys are MIDI note numbers; a drum has none.
struct Stroke {
    step: usize,
    steps: usize,
    key: Option<i32>,
    gain: f32,
}

impl Tune {
    pub fn render(&self, instruments: &IndexMap<String, Vec<Voice>>, rate: f32) -> Result<[Vec<f32>; 2]> {
        let chords = self.chords.split_whitespace().map(chord).collect::<Result<Vec<_>>>()?;
        let step = 15. / self.tempo;
        let length = ((chords.len() * STEPS) as f32 * step * rate).round() as usize;
        let mut channels = [vec![0.; length], vec![0.; length]];
        for track in &self.tracks {
            let name = &track.instrument;
            let voices =
                instruments.get(name).with_context(|| format!("no instrument is called `{name}`"))?;
            let strokes = if track.melody.is_empty() {
                track.accompany(&chords)
            } else {
                melody(&track.melody, chords.len())
            };
            let mut dry = vec![0.; length];
            for stroke in strokes.with_context(|| format!("in the track for `{name}`"))? {
                let hertz = stroke.key.map_or(1., |key| 440. * ((key - 69) as f32 / 12.).exp2());
                let note = Note {
                    start: stroke.step as f32 * step,
                    held: (stroke.steps as f32 - 0.25) * step,
                    hertz,
                    gain: stroke.gain,
                };
                voices.iter().for_each(|voice| voice.play(note, rate, &mut dry));
            }
            mix::remove_rumble(&mut dry, rate);
            let gain = mix::from_decibels(track.level) / mix::rms(&dry[..length]);
            for (channel, side) in channels.iter_mut().zip([-1., 1.]) {
                let mut wet = dry.clone();
                mix::reverberate(&mut wet, rate, track.reverb, 1. + side * 0.07);
                // What rings past the end sounds over the start, so the loop has no seam.
                for (index, sample) in wet.into_iter().enumerate() {
                    channel[index % length] += sample * gain * (1. + side * track.pan).sqrt();
                }
            }
        }
        let gain = mix::from_decibels(LOUDNESS) / mix::rms(&channels.concat());
        let ceiling = mix::from_decibels(-3.);
        for sample in channels.iter_mut().flatten() {
            *sample = (*sample * gain / ceiling).tanh() * ceiling;
        }
        Ok(channels)
    }
}

impl Track {
    fn accompany(&self, chords: &[[i32; 4]]) -> Result<Vec<Stroke>> {
        let mut strokes = Vec::new();
        let order = self.order.chars().filter(|symbol| !symbol.is_whitespace()).cycle();
        for (bar, (&[root, third, fifth, seventh], choice)) in chords.iter().zip(order).enumerate() {
            let Some(choice) = choice.to_digit(10) else {
                continue;
            };
            let pattern = self
                .patterns
                .get(choice as usize)
                .with_context(|| format!("there is no pattern {choice}"))?;
            ensure!(pattern.len() == STEPS, "`{pattern}` is not {STEPS} steps long");
            for (step, symbol) in pattern.char_indices() {
                let tones = match symbol {
                    '.' | '-' => vec![],
                    'x' | 'o' | '1' => vec![root],
                    '3' => vec![third],
                    '5' => vec![fifth],
                    '7' => vec![seventh],
                    '8' => vec![root + 12],
                    // Folded into one octave, so that the voices move little from chord to chord.
                    'c' => [root, third, fifth, seventh].map(|tone| tone.rem_euclid(12)).to_vec(),
                    _ => bail!("`{symbol}` in `{pattern}` means nothing"),
                };
                let steps = 1 + pattern[step + 1..].chars().take_while(|&next| next == '-').count();
                strokes.extend(tones.into_iter().map(|tone| Stroke {
                    step: bar * STEPS + step,
                    steps,
                    key: self.octave.map(|octave| (octave + 1) * 12 + tone),
                    gain: if symbol == 'o' { 0.45 } else { 1. },
                }));
            }
        }
        Ok(strokes)
    }
}

fn melody(text: &str, bars: usize) -> Result<Vec<Stroke>> {
    let (mut strokes, mut step) = (Vec::new(), 0);
    for (index, bar) in text.split('|').enumerate() {
        for word in bar.split_whitespace() {
            let (name, steps) = word.split_once(':').unwrap_or((word, "1"));
            let steps = steps.parse().with_context(|| format!("`{word}` has no length"))?;
            if name != "." {
                let (semitone, octave) = note_name(name)?;
                let octave: i32 = octave.parse().with_context(|| format!("`{word}` has no octave"))?;
                strokes.push(Stroke { step, steps, key: Some((octave + 1) * 12 + semitone), gain: 1. });
            }
            step += steps;
        }
        ensure!(step == (index + 1) * STEPS, "bar {} is not {STEPS} steps long", index + 1);
    }
    ensure!(step == bars * STEPS, "the melody is not {bars} bars long, as the chords are");
    Ok(strokes)
}

/// Splits a note's name, as semitones above C, from what follows it.
fn note_name(text: &str) -> Result<(i32, &str)> {
    let natural = text.chars().next().and_then(|letter| "C.D.EF.G.A.B".find(letter));
    let natural = natural.with_context(|| format!("`{text}` does not start with a note"))? as i32;
    Ok(match text[1..].split_at_checked(1) {
        Some(("#", rest)) => (natural + 1, rest),
        Some(("b", rest)) => (natural - 1, rest),
        _ => (natural, &text[1..]),
    })
}

/// Root, third, fifth and seventh; a triad has its octave for a seventh.
fn chord(name: &str) -> Result<[i32; 4]> {
    let (root, kind) = note_name(name)?;
    let intervals = match kind {
        "" => [0, 4, 7, 12],
        "m" => [0, 3, 7, 12],
        "7" => [0, 4, 7, 10],
        "m7" => [0, 3, 7, 10],
        "maj7" => [0, 4, 7, 11],
        _ => bail!("`{name}` is not a major, m, 7, m7 or maj7 chord"),
    };
    // Roots run from the G below the octave's C to the F sharp above it.
    Ok(intervals.map(|interval| (root + 5) % 12 - 5 + interval))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_melody_gives_keys_and_times() {
        let strokes = melody("A4:4 .:11 Bb3 | C#5:16", 2).unwrap();
        let notes: Vec<_> = strokes.iter().map(|note| (note.step, note.steps, note.key)).collect();
        assert_eq!(notes, [(0, 4, Some(69)), (15, 1, Some(58)), (16, 16, Some(73))]);
    }

    #[test]
    fn a_short_bar_is_named() {
        let error = melody("A4:16 | A4:15", 2).err().unwrap();
        assert_eq!(error.to_string(), "bar 2 is not 16 steps long");
    }

    #[test]
    fn a_note_that_rings_past_the_end_sounds_over_the_start() {
        let instruments = toml::from_str("bell = [{ decay = 1 }]").unwrap();
        let score = "tempo = 120\nchords = 'C'\ntracks = [{ instrument = 'bell', melody = '.:15 A4' }]";
        let [left, _] = toml::from_str::<Tune>(score).unwrap().render(&instruments, 8000.).unwrap();
        assert_eq!(left.len(), 16_000);
        assert!(mix::rms(&left[..100]) > mix::rms(&left[15_900..]) * 0.8);
    }
}
