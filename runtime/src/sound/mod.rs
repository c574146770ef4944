//! Sounds and music. With no sound device, the game runs silent until one appears.

#[cfg(not(target_arch = "wasm32"))]
pub mod output;

use crate::folder::GameFolder;
use anyhow::{Result, ensure};
use kira::backend::Backend;
use kira::sound::SoundData;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};
use kumite_engine::{Cue, Rules, limits};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::io::Cursor;
use symphonia::core::io::MediaSourceStream;

#[cfg(not(target_arch = "wasm32"))]
type Music = kira::sound::streaming::StreamingSoundData<kira::sound::FromFileError>;
/// A browser gives no thread to stream on, so there it is decoded whole.
#[cfg(target_arch = "wasm32")]
type Music = StaticSoundData;

#[cfg(not(target_arch = "wasm32"))]
type SystemBackend = output::OutputBackend;
/// A browser follows the default device by itself.
#[cfg(target_arch = "wasm32")]
type SystemBackend = kira::DefaultBackend;

/// Leaves room for a hit, a swing and the music together without clipping.
const HEADROOM_DECIBELS: f32 = -5.0;
/// How far to one side a sound at the view's edge is heard.
const WIDEST_PAN: f32 = 0.4;
/// How many of the latest cues' sounds can still be taken back.
const REMEMBERED_SOUNDS: usize = 64;

/// The file that a cue plays.
pub fn sound_of<'a>(rules: &'a Rules, cue: &Cue) -> Option<&'a String> {
    rules.fighters[cue.art].art.media.sounds.get_index(cue.show.sound?.index())?.1.as_ref()
}

pub(crate) fn load(folder: &GameFolder, path: &str) -> Result<StaticSoundData> {
    decode(folder.read(path)?)
}

pub fn decode(bytes: Vec<u8>) -> Result<StaticSoundData> {
    // The decoder multiplies by the count of channels before it checks it, which can overflow.
    let format =
        bytes.strip_prefix(b"RIFF").and_then(|wav| wav.windows(12).find(|it| it.starts_with(b"fmt ")));
    ensure!(format.is_none_or(|format| format[11] == 0), "it claims hundreds of channels");
    check_length(&bytes)?;
    Ok(StaticSoundData::from_cursor(Cursor::new(bytes))?)
}

/// Hours of silence compress to almost nothing, and a header can lie, so the packets are counted.
fn check_length(bytes: &[u8]) -> Result<()> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut reader = symphonia::default::get_probe().probe(
        &Default::default(),
        stream,
        Default::default(),
        Default::default(),
    )?;
    let mut samples = 0;
    while let Some(packet) = reader.next_packet()? {
        samples += packet.block_dur().get();
        ensure!(
            samples <= limits::SOUND_SAMPLES,
            "it is longer than the limit of {} samples",
            limits::SOUND_SAMPLES
        );
    }
    Ok(())
}

/// Each from 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Volumes {
    pub all: u8,
    pub music: u8,
    pub sounds: u8,
}

impl Default for Volumes {
    fn default() -> Self {
        Self { all: 100, music: 100, sounds: 100 }
    }
}

/// Half the volume is a quarter of the amplitude, which is heard as about half.
fn decibels(volume: u8) -> Decibels {
    Decibels((40.0 * (f32::from(volume.min(100)) / 100.0).log10()).max(Decibels::SILENCE.0))
}

pub struct Mixer<B: Backend = SystemBackend> {
    folder: GameFolder,
    manager: Option<AudioManager<B>>,
    volumes: Volumes,
    /// None for a file that cannot be played, so that it is tried only once.
    sounds: HashMap<String, Option<StaticSoundData>>,
    latest: VecDeque<(Cue, StaticSoundHandle)>,
    music: Option<(String, Option<<Music as SoundData>::Handle>)>,
}

impl Mixer {
    /// On whichever sound device is the default at each moment.
    pub fn new(folder: &GameFolder) -> Self {
        Self::with_manager(folder, AudioManager::new(AudioManagerSettings::default()).ok())
    }

    pub fn silent(folder: &GameFolder) -> Self {
        Self::with_manager(folder, None)
    }
}

impl<B: Backend> Mixer<B> {
    pub fn with_manager(folder: &GameFolder, manager: Option<AudioManager<B>>) -> Self {
        let volumes = Volumes::default();
        let mut mixer = Self {
            folder: folder.clone(),
            manager,
            volumes,
            sounds: HashMap::new(),
            latest: VecDeque::new(),
            music: None,
        };
        mixer.set_volumes(volumes);
        mixer
    }

    pub fn set_volumes(&mut self, volumes: Volumes) {
        self.volumes = volumes;
        if let Some(manager) = &mut self.manager {
            manager
                .main_track()
                .set_volume(decibels(volumes.all) + HEADROOM_DECIBELS.into(), Tween::default());
        }
        if let Some((_, Some(music))) = &mut self.music {
            music.set_volume(decibels(volumes.music), Tween::default());
        }
    }

    /// Decodes what a match can play, so that no sound's first use stutters, and drops the rest.
    pub fn prepare(&mut self, rules: &Rules) {
        let sounds = rules.fighters.iter().flat_map(|fighter| fighter.art.media.sounds.values().flatten());
        let mut wanted: BTreeSet<&String> = sounds.filter(|_| self.manager.is_some()).collect();
        self.sounds.retain(|path, _| wanted.remove(path));
        let folder = &self.folder;
        self.sounds.par_extend(
            Vec::from_iter(wanted).into_par_iter().map(|path| (path.clone(), load(folder, path).ok())),
        );
    }

    /// The prepared match is over.
    pub fn release(&mut self) {
        self.sounds.clear();
    }

    /// Plays a file once, from the left at -1 to the right at 1.
    pub fn play_file(&mut self, path: &str, pan: f32) {
        self.start(path, pan);
    }

    fn start(&mut self, path: &str, pan: f32) -> Option<StaticSoundHandle> {
        let manager = self.manager.as_mut()?;
        let sound =
            self.sounds.entry(path.into()).or_insert_with(|| load(&self.folder, path).ok()).as_ref()?;
        // With every voice in use, one more sound would not be heard anyway.
        manager.play(sound.panning(pan).volume(decibels(self.volumes.sounds))).ok()
    }

    pub fn manager(&mut self) -> Option<&mut AudioManager<B>> {
        self.manager.as_mut()
    }

    /// Plays the sounds of one tick, each once however many cues have it. `camera` is the view's x.
    pub fn play(&mut self, rules: &Rules, camera: f32, cues: &[Cue]) {
        let mut heard = Vec::new();
        for cue in cues {
            let Some(path) = sound_of(rules, cue).filter(|path| !heard.contains(path)) else { continue };
            heard.push(path);
            let side = (cue.at.to_f32()[0] - camera) / rules.game.half_view().to_num::<f32>();
            let started = self.start(path, side.clamp(-1.0, 1.0) * WIDEST_PAN);
            self.latest.extend(started.map(|handle| (*cue, handle)));
        }
        self.latest.drain(..self.latest.len().saturating_sub(REMEMBERED_SOUNDS));
    }

    /// Cuts off the sounds of cues that a rollback has undone.
    pub fn take_back(&mut self, cues: &[Cue]) {
        for (_, handle) in self.latest.iter_mut().filter(|(cue, _)| cues.contains(cue)) {
            handle.stop(Tween::default());
        }
    }

    /// Loops this file, unless it already is; none stops the music.
    pub fn set_music(&mut self, path: Option<&str>) {
        if self.music.as_ref().map(|(playing, _)| playing.as_str()) == path {
            return;
        }
        if let Some((_, Some(mut handle))) = self.music.take() {
            handle.stop(Tween::default());
        }
        self.music = path.map(|path| {
            let handle = self.manager.as_mut().and_then(|manager| {
                let bytes = self.folder.read(path).ok().filter(|bytes| check_length(bytes).is_ok())?;
                let music = Music::from_cursor(Cursor::new(bytes)).ok()?;
                manager.play(music.loop_region(..).volume(decibels(self.volumes.music))).ok()
            });
            (path.into(), handle)
        });
    }

    /// Reads this file again when it is next needed.
    pub fn forget(&mut self, path: &str) {
        self.sounds.remove(path);
        if self.music.as_ref().is_some_and(|(playing, _)| playing == path) {
            self.set_music(None);
        }
    }
}
