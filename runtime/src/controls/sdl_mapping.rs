//! The parts of an SDL controller mapping that gilrs parses and then discards.
//!
//! gilrs keeps one target for each axis, the last that the mapping lists, with no sign or inversion. Under
//! `dpdown:+a1,dpup:-a1` it reports the whole of axis 1 as the analog value of `DPadUp`.

use gilrs::ev::AxisOrBtn::{self, Axis as AxisTarget, Btn as ButtonTarget};
use gilrs::{Axis, Button, Gilrs};

/// How gilrs reads the hat of a device that has no mapping.
const DEFAULT_HAT: &str = "dpup:h0.1,dpright:h0.2,dpdown:h0.4,dpleft:h0.8";

const TARGETS: [(&str, AxisOrBtn); 20] = [
    ("a", ButtonTarget(Button::South)),
    ("b", ButtonTarget(Button::East)),
    ("x", ButtonTarget(Button::West)),
    ("y", ButtonTarget(Button::North)),
    ("back", ButtonTarget(Button::Select)),
    ("start", ButtonTarget(Button::Start)),
    ("dpup", ButtonTarget(Button::DPadUp)),
    ("dpdown", ButtonTarget(Button::DPadDown)),
    ("dpleft", ButtonTarget(Button::DPadLeft)),
    ("dpright", ButtonTarget(Button::DPadRight)),
    ("leftshoulder", ButtonTarget(Button::LeftTrigger)),
    ("rightshoulder", ButtonTarget(Button::RightTrigger)),
    ("lefttrigger", ButtonTarget(Button::LeftTrigger2)),
    ("righttrigger", ButtonTarget(Button::RightTrigger2)),
    ("leftstick", ButtonTarget(Button::LeftThumb)),
    ("rightstick", ButtonTarget(Button::RightThumb)),
    ("leftx", AxisTarget(Axis::LeftStickX)),
    ("lefty", AxisTarget(Axis::LeftStickY)),
    ("rightx", AxisTarget(Axis::RightStickX)),
    ("righty", AxisTarget(Axis::RightStickY)),
];

/// A physical element of a device.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Button,
    Axis(u16),
    HatX,
    HatY,
}

/// One entry of a mapping, such as `dpup:-a1`.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub target: AxisOrBtn,
    /// -1 or 1 if only that half of the target is driven, as in `-leftx`.
    target_half: Option<f32>,
    source: Source,
    /// -1 or 1 if only that half of the source is read, as in `-a1`.
    source_half: Option<f32>,
    is_inverted: bool,
}

impl Binding {
    fn parse(entry: &str) -> Option<Self> {
        let (target, source) = entry.split_once(':')?;
        let ((target_half, target), (source_half, source)) = (split_sign(target), split_sign(source));
        let is_inverted = source.ends_with('~');
        let (source, source_half) = match source.trim_end_matches('~').split_at_checked(1)? {
            ("b", _) => (Source::Button, None),
            ("a", index) => (Source::Axis(index.parse().ok()?), source_half),
            ("h", "0.1") => (Source::HatY, Some(-1.0)),
            ("h", "0.2") => (Source::HatX, Some(1.0)),
            ("h", "0.4") => (Source::HatY, Some(1.0)),
            ("h", "0.8") => (Source::HatX, Some(-1.0)),
            _ => return None,
        };
        let target = TARGETS.iter().find(|(name, _)| *name == target)?.1;
        Some(Self { target, target_half, source, source_half, is_inverted })
    }

    /// The target's value when the source is at `position`, from -1 to 1: 0 to 1 for a button, and -1 to 1
    /// for a stick's axis. Positive is right or down.
    pub fn compute_value(&self, position: f32) -> f32 {
        let position = if self.is_inverted { -position } else { position };
        let fraction = self.source_half.map_or((position + 1.0) / 2.0, |sign| (position * sign).max(0.0));
        match (self.target, self.target_half) {
            (ButtonTarget(_), _) => fraction,
            (AxisTarget(_), Some(sign)) => fraction * sign,
            (AxisTarget(_), None) => fraction * 2.0 - 1.0,
        }
    }

    /// The element that gilrs names in the source's events, if this is the source's last binding.
    fn get_reported_element(&self) -> AxisOrBtn {
        let is_hat = matches!(self.source, Source::HatX | Source::HatY);
        match self.target {
            ButtonTarget(Button::DPadLeft | Button::DPadRight) if is_hat => AxisTarget(Axis::DPadX),
            ButtonTarget(Button::DPadUp | Button::DPadDown) if is_hat => AxisTarget(Axis::DPadY),
            target => target,
        }
    }
}

fn split_sign(text: &str) -> (Option<f32>, &str) {
    match text.split_at_checked(1) {
        Some(("+", rest)) => (Some(1.0), rest),
        Some(("-", rest)) => (Some(-1.0), rest),
        _ => (None, text),
    }
}

pub(super) struct SdlMapping(Vec<Binding>);

impl SdlMapping {
    /// `line` is a line of SDL's database, or None for a device that has no mapping.
    pub fn parse(line: Option<&str>) -> Self {
        Self(line.unwrap_or(DEFAULT_HAT).split(',').filter_map(Binding::parse).collect())
    }

    pub fn has_target(&self, target: AxisOrBtn) -> bool {
        self.0.iter().any(|binding| binding.target == target)
    }

    /// Whether each half of `axis` is a button, as the C buttons of an N64 pad are.
    pub fn is_made_of_buttons(&self, axis: Axis) -> bool {
        self.0.iter().any(|binding| binding.target == AxisTarget(axis) && binding.source == Source::Button)
    }

    /// Every binding of the axis or hat that gilrs reports as `element`. Empty unless there is exactly one.
    pub fn find_bindings(&self, element: AxisOrBtn) -> Vec<Binding> {
        let analog_bindings = || self.0.iter().filter(|binding| binding.source != Source::Button);
        let list_bindings = |source| analog_bindings().filter(move |binding| binding.source == source);
        let mut sources = analog_bindings().map(|binding| binding.source).filter(|&source| {
            list_bindings(source).next_back().is_some_and(|last| last.get_reported_element() == element)
        });
        let source = sources.next().filter(|&first| sources.all(|other| other == first));
        source.into_iter().flat_map(list_bindings).copied().collect()
    }
}

/// The line that `gilrs` has for the device with `uuid`, from its database or from `SDL_GAMECONTROLLERCONFIG`.
///
/// gilrs exposes its mappings only through `Debug`, so its version is pinned and a test covers this function.
pub fn find_mapping_line(gilrs: &Gilrs, uuid: [u8; 16]) -> Option<String> {
    let hex = format!("{:032x}", u128::from_be_bytes(uuid));
    let key = [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-") + ": \"";
    let dump = format!("{gilrs:?}").replace("\\\"", "");
    Some(dump.split_once(&key)?.1.split_once('"')?.0.into())
}
