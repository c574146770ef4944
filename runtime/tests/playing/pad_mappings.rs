//! Pads, from the events that gilrs reports under an SDL mapping to the players' inputs.

use crate::controls::controls;
use gilrs::{Axis, Button, EventType, GilrsBuilder};
use kumite_engine::Input;
use kumite_runtime::controls::{Controls, PadEvent, PadTranslator, find_mapping_line};
use kumite_runtime::settings::Settings;

const A: Input = Input::of_buttons(1);
const STANDARD_PAD: &str = "a:b0,x:b2,leftx:a0,lefty:a1,dpdown:h0.4,dpleft:h0.8,dpright:h0.2,dpup:h0.1";
const HALF_AXIS_PAD: &str = "a:b0,dpdown:+a1,dpleft:-a0,dpright:+a0,dpup:-a1";

struct Rig {
    controls: Controls,
    translators: Vec<PadTranslator>,
}

impl Rig {
    /// Connects a device for each mapping, in order.
    fn new(mapping_lines: &[Option<&str>]) -> Self {
        let translators =
            mapping_lines.iter().zip('A'..).map(|(line, name)| PadTranslator::new(&name.to_string(), *line));
        let mut rig = Self { controls: controls(&Settings::default()).0, translators: translators.collect() };
        (0..mapping_lines.len()).for_each(|id| _ = rig.send(id, &[EventType::Connected]));
        rig
    }

    /// Returns what the players hold after `events`.
    fn send(&mut self, id: usize, events: &[EventType]) -> [Input; 2] {
        for event in events.iter().flat_map(|event| self.translators[id].translate(*event)) {
            self.controls.pad_event(id, event);
        }
        self.controls.sample()
    }
}

fn create_code() -> gilrs::ev::Code {
    Button::C.to_nec().unwrap()
}

fn press(button: Button) -> [EventType; 2] {
    [EventType::ButtonPressed(button, create_code()), EventType::ButtonChanged(button, 1.0, create_code())]
}

fn tilt(axis: Axis, value: f32) -> [EventType; 1] {
    [EventType::AxisChanged(axis, value, create_code())]
}

/// What gilrs reports when an axis that it has mapped to `button` moves to `position`, from -1 to 1.
fn move_axis(button: Button, position: f32) -> [EventType; 2] {
    let edge = if position >= 0.5 { EventType::ButtonPressed } else { EventType::ButtonReleased };
    [edge(button, create_code()), EventType::ButtonChanged(button, (position + 1.0) / 2.0, create_code())]
}

#[test]
fn half_axis_dpad_gives_every_direction() {
    let mut rig = Rig::new(&[Some(HALF_AXIS_PAD)]);
    for (y, vertical) in [(-1.0, Input::UP), (1.0, Input::DOWN), (0.004, Input::NONE)] {
        rig.send(0, &move_axis(Button::DPadUp, y));
        for (x, horizontal) in [(-1.0, Input::LEFT), (1.0, Input::RIGHT), (-0.004, Input::NONE)] {
            assert_eq!(
                rig.send(0, &move_axis(Button::DPadRight, x))[0],
                vertical | horizontal,
                "x {x}, y {y}"
            );
        }
    }
}

#[test]
fn hat_follows_its_mapping() {
    let reversed = "a:b0,dpdown:h0.1,dpleft:h0.2,dpright:h0.8,dpup:h0.4";
    let as_stick = "+leftx:h0.2,+lefty:h0.4,-leftx:h0.8,-lefty:h0.1,a:b0";
    let (hat, stick) = ([Axis::DPadX, Axis::DPadY], [Axis::LeftStickX, Axis::LeftStickY]);
    for (line, [x, y], expected) in [
        (None, hat, Input::UP | Input::LEFT),
        (Some(STANDARD_PAD), hat, Input::UP | Input::LEFT),
        (Some(reversed), hat, Input::DOWN | Input::RIGHT),
        (Some(as_stick), stick, Input::UP | Input::LEFT),
    ] {
        let mut rig = Rig::new(&[line]);
        assert_eq!(rig.send(0, &[tilt(x, -1.0), tilt(y, 1.0)].concat())[0], expected, "{line:?}");
        assert_eq!(rig.send(0, &[tilt(x, 0.0), tilt(y, 0.0)].concat())[0], Input::NONE, "{line:?}");
    }
}

#[test]
fn inverted_stick_is_corrected() {
    let mut rig = Rig::new(&[Some("a:b0,leftx:a0,lefty:a1~"), Some(STANDARD_PAD)]);
    rig.send(0, &tilt(Axis::LeftStickY, 1.0));
    assert_eq!(rig.send(1, &tilt(Axis::LeftStickY, 1.0)), [Input::DOWN, Input::UP]);
}

#[test]
fn triggers_on_shared_or_inverted_axes_are_separate_buttons() {
    let event = |name: &str, down| PadEvent::Button { name: name.into(), down };
    let translate = |translator: &mut PadTranslator, position| {
        Vec::from_iter(
            move_axis(Button::RightTrigger2, position).into_iter().flat_map(|it| translator.translate(it)),
        )
    };
    let mut shared = PadTranslator::new("Pad", Some("lefttrigger:+a2,righttrigger:-a2"));
    assert_eq!(translate(&mut shared, 1.0), [event("left_trigger", true)]);
    assert_eq!(translate(&mut shared, -1.0), [event("left_trigger", false), event("right_trigger", true)]);
    let mut inverted = PadTranslator::new("Pad", Some("righttrigger:a2~"));
    assert_eq!(translate(&mut inverted, 1.0), []);
    assert_eq!(translate(&mut inverted, -1.0), [event("right_trigger", true)]);
}

#[test]
fn buttons_mapped_as_a_stick_are_bindable_buttons() {
    let mut translator = PadTranslator::new("Pad", Some("+rightx:b9,-rightx:b8,a:b0"));
    let name = format!("button_{}", create_code().into_u32());
    assert_eq!(
        translator.translate(tilt(Axis::RightStickX, 1.0)[0]),
        [PadEvent::Button { name, down: true }]
    );
}

#[test]
fn wheel_and_pedals_are_assigned_to_no_player() {
    let mut rig = Rig::new(&[None, Some("leftx:a0,lefty:a1,righttrigger:+a5"), Some(STANDARD_PAD)]);
    let resting_pedals = [&tilt(Axis::LeftStickX, -1.0)[..], &move_axis(Button::RightTrigger2, 1.0)].concat();
    for id in [0, 1] {
        assert_eq!(rig.send(id, &resting_pedals), [Input::NONE; 2]);
    }
    assert_eq!(rig.send(2, &press(Button::West)), [A, Input::NONE]);
    rig.send(0, &[EventType::Disconnected]);
    assert!(!rig.controls.take_pad_lost());
}

#[test]
fn first_press_assigns_an_unknown_pad_and_displaces_an_unused_device() {
    let mut rig = Rig::new(&[Some(STANDARD_PAD), None, None, None]);
    assert_eq!(rig.send(1, &press(Button::West)), [Input::NONE, A]);
    assert_eq!(rig.send(2, &press(Button::West)), [A, A]);
    for spare_id in [0, 3] {
        assert_eq!(rig.send(spare_id, &press(Button::North)), [A, A]);
    }
}

#[test]
fn mapping_line_is_found_in_gilrs() {
    let line = format!("0123456789abcdef0123456789abcdef,A \"quoted\" pad,{HALF_AXIS_PAD},");
    let gilrs = GilrsBuilder::new().add_mappings(&line).build().unwrap();
    let uuid = 0x0123456789abcdef0123456789abcdef_u128.to_be_bytes();
    assert_eq!(find_mapping_line(&gilrs, uuid), Some(line.replace('"', "")));
    assert_eq!(find_mapping_line(&gilrs, [0xEE; 16]), None);
}
