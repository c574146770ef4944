//! Everything that a menu, a shortcut or the command palette can do.

use egui::{Key, KeyboardShortcut, Modifiers};

/// When a command's shortcut is heard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Heard {
    Always,
    /// Not while a text field or the preview has the keyboard.
    Editing,
}

macro_rules! commands {
    ($($menu:literal { $($name:ident $label:literal $($heard:ident $modifiers:ident $key:ident)?,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($($name,)*)* }

        impl Command {
            /// Each menu, with its commands in order.
            pub const MENUS: &[(&str, &[Self])] = &[$(($menu, &[$(Self::$name),*])),*];

            pub fn label(self) -> &'static str {
                match self { $($(Self::$name => $label,)*)* }
            }

            pub fn shortcut(self) -> Option<(KeyboardShortcut, Heard)> {
                match self {
                    $($(Self::$name => None$(.or(Some((KeyboardShortcut::new($modifiers, Key::$key), Heard::$heard))))?,)*)*
                }
            }
        }
    };
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

commands! {
    "File" {
        Save "Save" Always CTRL S,
        Import "Import art…" Always CTRL I,
        NewFighter "New fighter…",
        ExportGif "Save move as GIF…",
        OpenReplay "Open a replay…",
        PlayGame "Play the game" Always CTRL R,
        Export "Export game…" Always CTRL E,
        CloseGame "Close game",
        Quit "Quit" Always CTRL Q,
    }
    "Edit" {
        Undo "Undo" Always CTRL Z,
        Redo "Redo" Always CTRL_SHIFT Z,
        Copy "Copy boxes or frames" Editing CTRL C,
        Cut "Cut boxes or frames" Editing CTRL X,
        Paste "Paste" Editing CTRL V,
        Palette "Command palette…" Always CTRL K,
    }
    "Move" {
        NewMove "New move…" Always CTRL N,
        DuplicateMove "Duplicate move…",
        RenameMove "Rename move…" Editing PLAIN F2,
        DeleteMove "Delete move",
        RevertMove "Revert move to inherited",
        TypeFigure "Type frame data…" Editing PLAIN Slash,
        PlayMove "Play or stop the animation" Editing PLAIN Enter,
    }
    "Frame" {
        PreviousFrame "Previous frame" Editing PLAIN Comma,
        NextFrame "Next frame" Editing PLAIN Period,
        InsertFrame "Insert frame" Editing PLAIN N,
        DuplicateFrames "Duplicate frames" Editing CTRL D,
        DeleteFrames "Delete frames" Editing SHIFT Delete,
        FrameEarlier "Move frame earlier" Editing ALT Comma,
        FrameLater "Move frame later" Editing ALT Period,
        Shorten "One tick shorter" Editing PLAIN OpenBracket,
        Lengthen "One tick longer" Editing PLAIN CloseBracket,
        MarkStartup "Mark as startup" Editing PLAIN Q,
        MarkActive "Mark as active" Editing PLAIN W,
        MarkRecovery "Mark as recovery" Editing PLAIN E,
    }
    "Boxes" {
        SelectAllBoxes "Select all boxes" Editing CTRL A,
        DeleteBoxes "Delete boxes" Editing PLAIN Delete,
        ApplyToRange "Apply boxes to the selected frames" Editing PLAIN R,
        ProposeHurt "Propose hurt boxes from the sprite" Editing PLAIN H,
    }
    "View" {
        MovePage "Go to Move" Always CTRL Num1,
        FrameDataPage "Go to Frame data" Always CTRL Num2,
        CancelsPage "Go to Cancels" Always CTRL Num3,
        FighterPage "Go to Fighter" Always CTRL Num4,
        StagePage "Go to Stage" Always CTRL Num5,
        GamePage "Go to Game" Always CTRL Num6,
        CpuPage "Go to CPU" Always CTRL Num7,
        ScreensPage "Go to Screens",
        FitCanvas "Fit the canvas" Editing PLAIN F,
        OnionSkin "Onion skin" Editing PLAIN O,
        Ghost "Ghost opponent" Editing PLAIN G,
        TogglePreview "Show or hide the preview" Always CTRL P,
        ToggleProblems "Show or hide problems" Always CTRL M,
    }
    "Preview" {
        FocusPreview "Take or leave the controls" Always PLAIN F4,
        PausePreview "Pause or resume" Always PLAIN F5,
        StepBack "Step back" Always PLAIN F6,
        StepForward "Step forward" Always PLAIN F7,
        ResetPreview "Reset the match" Always PLAIN F8,
        TryMove "Try this move in the preview" Editing PLAIN T,
        FightCpu "Fight the selected fighter's CPU",
        LoopExchange "Loop the exchange" Editing PLAIN L,
        SlowMotion "Slow motion" Editing PLAIN M,
        PinTick "Pin or unpin this tick" Editing PLAIN P,
        MatchBoxes "Show or hide boxes in the match" Editing PLAIN B,
    }
    "Lab" {
        LabPage "Go to Lab" Always CTRL L,
        ComboSearch "Combo search",
        Punishes "Punishes and links",
        ComboTests "Combo tests",
        RecordCombo "Record the preview's last combo as a test" Always PLAIN F9,
        Balance "Balance",
        TrainCpu "Train a CPU",
    }
}

impl Command {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::MENUS.iter().flat_map(|(_, commands)| commands.iter().copied())
    }

    /// The commands whose shortcuts were pressed in this frame.
    pub(super) fn pressed(context: &egui::Context, typing: bool, playing: bool) -> Vec<Self> {
        let mut heard: Vec<_> =
            Self::all().filter_map(|command| Some((command, command.shortcut()?))).collect();
        heard.push((Self::Redo, (KeyboardShortcut::new(CTRL, Key::Y), Heard::Always)));
        heard.push((Self::DeleteBoxes, (KeyboardShortcut::new(PLAIN, Key::Backspace), Heard::Editing)));
        // Alt with a punctuation key types another character on some layouts.
        heard.push((Self::FrameEarlier, (KeyboardShortcut::new(ALT, Key::ArrowLeft), Heard::Editing)));
        heard.push((Self::FrameLater, (KeyboardShortcut::new(ALT, Key::ArrowRight), Heard::Editing)));
        // A text field has an undo of its own.
        heard.retain(|(command, (_, when))| match command {
            Self::Undo | Self::Redo => !typing,
            _ => *when == Heard::Always || !typing && !playing,
        });
        // egui lets a shortcut match with extra modifiers held, so the fuller ones go first.
        heard.sort_by_key(|(_, (shortcut, _))| !(shortcut.modifiers.shift || shortcut.modifiers.alt));
        context.input_mut(|input| {
            let count = |(command, (shortcut, _)): (Self, (KeyboardShortcut, Heard))| {
                // The window turns these three shortcuts into events of their own.
                let clipboard = input.events.iter().any(|event| {
                    matches!(
                        (command, event),
                        (Self::Copy, egui::Event::Copy)
                            | (Self::Cut, egui::Event::Cut)
                            | (Self::Paste, egui::Event::Paste(_))
                    )
                });
                let presses = input.count_and_consume_key(shortcut.modifiers, shortcut.logical_key);
                std::iter::repeat_n(command, presses.max(clipboard.into()))
            };
            heard.into_iter().flat_map(count).collect()
        })
    }
}
