//! Sound effects and music, synthesised from `sounds.toml` and `music/`.

mod mix;
mod tune;
mod voice;

use std::{fs, num::NonZero, path::Path};

use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde::Deserialize;
use vorbis_rs::{VorbisBitrateManagementStrategy, VorbisEncoderBuilder};

use self::{
    tune::Tune,
    voice::{Note, Voice},
};

const SOUND_RATE: u32 = 22_050;
/// A sound of more samples is compressed. A shorter one would gain little, as each Vorbis file has 3 KB of tables.
const LONGEST_PLAIN: usize = 9_000;
const MUSIC_RATE: u32 = 32_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sound {
    /// In dBFS.
    peak: f32,
    #[serde(default)]
    reverb: f32,
    voices: Vec<Voice>,
}

impl Sound {
    fn render(&self) -> Vec<i16> {
        let rate = SOUND_RATE as f32;
        let mut samples = Vec::new();
        for voice in &self.voices {
            voice.play(Note { start: 0., held: 0., hertz: 1., gain: 1. }, rate, &mut samples);
        }
        // Rounding off the first peak lets the body of the sound be louder.
        let drive = 2. / mix::peak(&samples);
        for sample in &mut samples {
            *sample = (*sample * drive).tanh();
        }
        mix::reverberate(&mut samples, rate, self.reverb, 1.);
        mix::remove_rumble(&mut samples, rate);
        let peak = mix::peak(&samples);
        let audible =
            samples.iter().rposition(|sample| sample.abs() > peak * mix::from_decibels(-42.)).unwrap_or(0);
        let scale = mix::from_decibels(self.peak) / peak * f32::from(i16::MAX);
        let fade = |index: usize| ((audible - index) as f32 / (0.01 * rate)).min(1.);
        (0..=audible).map(|index| (samples[index] * scale * fade(index)) as i16).collect()
    }
}

pub fn save_sounds(folder: &Path) -> Result<()> {
    let sounds: IndexMap<String, Sound> =
        toml::from_str(include_str!("../../sounds.toml")).context("sounds.toml")?;
    let format = hound::WavSpec {
        channels: 1,
        sample_rate: SOUND_RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    for (name, sound) in sounds {
        let samples = sound.render();
        if samples.len() > LONGEST_PLAIN {
            let samples = samples.iter().map(|&sample| f32::from(sample) / f32::from(i16::MAX)).collect();
            save_vorbis(&folder.join(format!("{name}.ogg")), SOUND_RATE, 0.5, &[samples])?;
            continue;
        }
        let mut file = hound::WavWriter::create(folder.join(format!("{name}.wav")), format)?;
        samples.into_iter().try_for_each(|sample| file.write_sample(sample))?;
        file.finalize()?;
    }
    Ok(())
}

pub fn save_music(tune: &str, path: &Path) -> Result<()> {
    let instruments =
        toml::from_str(include_str!("../../music/instruments.toml")).context("music/instruments.toml")?;
    let channels = toml::from_str::<Tune>(tune)?.render(&instruments, MUSIC_RATE as f32)?;
    save_vorbis(path, MUSIC_RATE, 0.05, &channels)
}

fn save_vorbis(path: &Path, rate: u32, target_quality: f32, channels: &[Vec<f32>]) -> Result<()> {
    const BLOCK: usize = 1024;
    let (rate, count) = (NonZero::try_from(rate)?, NonZero::try_from(channels.len() as u8)?);
    // A fixed serial number keeps the file the same from run to run.
    let mut encoder = VorbisEncoderBuilder::new_with_serial(rate, count, Vec::new(), 1)
        .bitrate_management_strategy(VorbisBitrateManagementStrategy::QualityVbr { target_quality })
        .build()?;
    for start in (0..channels[0].len()).step_by(BLOCK) {
        let end = channels[0].len().min(start + BLOCK);
        encoder.encode_audio_block(Vec::from_iter(channels.iter().map(|channel| &channel[start..end])))?;
    }
    Ok(fs::write(path, encoder.finish()?)?)
}
