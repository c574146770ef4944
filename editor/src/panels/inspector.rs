//! The selected move's form, in five tabs.

use crate::app::{Command, Workspace, theme};
use crate::document::{KeyPath, MoveRef, Subject, is_inherited};
use crate::form::{Form, chrome};
use egui::{ScrollArea, Ui};
use kumite_engine::compile::KeyStep;
use kumite_engine::rules::{Fighter, GameRules, Move};
use toml::Value;

/// Each tab, and the key of the file that it shows. The one without shows all the others.
const TABS: [(&str, &str); 5] =
    [("Frame", "frames"), ("Move", ""), ("Hits", "hits"), ("Cancels", "cancels"), ("Rules", "rules")];
const MOVE_TAB: usize = 1;

#[derive(Default)]
pub struct Inspector {
    tab: usize,
}

fn tab_of(key: &str) -> usize {
    let key = if key == "variables" { "rules" } else { key };
    TABS.iter().position(|(_, shown)| *shown == key).unwrap_or(MOVE_TAB)
}

fn tab_at(key: &[KeyStep]) -> usize {
    if let [KeyStep::Field(top), ..] = key { tab_of(top) } else { MOVE_TAB }
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.take_available_space();
        let Some((fighter, shown)) = workspace.current() else { return };
        let (moved, frame) = (workspace.selection.moved.clone(), workspace.selection.frame);
        let rules = workspace.game().rules.as_deref();
        let Some(mut form) = Form::new(ui, workspace, Subject::from(&moved)) else { return };
        self.tab = form.revealing().map_or(self.tab, tab_at);
        form.usual.extend(rules.into_iter().flat_map(|rules| usual_values(rules, fighter, shown, frame)));
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            for (tab, (name, _)) in TABS.into_iter().enumerate() {
                if chrome::tab(ui, name, form.worst(|key| tab_at(key) == tab), tab == self.tab).clicked() {
                    self.tab = tab;
                }
            }
        });
        ui.separator();
        ScrollArea::vertical().id_salt(self.tab).auto_shrink(false).show(ui, |ui| {
            lineage(ui, &mut form, &moved, shown, self.tab == MOVE_TAB);
            match TABS[self.tab].1 {
                "" => form.top_keys(ui, |key| tab_of(key) == MOVE_TAB),
                "frames" => {
                    let range = form.workspace.selection.frames();
                    let more = match range.count() {
                        1 => String::new(),
                        count => format!("; a phase goes to all {count} selected"),
                    };
                    chrome::note(
                        ui,
                        format!("Frame {} of {}{more}", frame + 1, shown.frames.len()),
                        theme::FAINT,
                    );
                    form.contents(ui, &KeyPath::of("frames").item(frame));
                }
                "rules" => {
                    form.contents(ui, &KeyPath::of("rules"));
                    ui.separator();
                    form.contents(ui, &KeyPath::of("variables"));
                }
                key => form.contents(ui, &KeyPath::of(key)),
            }
        });
    }
}

/// Says where an inherited move comes from.
fn lineage(ui: &mut Ui, form: &mut Form, moved: &MoveRef, shown: &Move, offer_revert: bool) {
    let mut makers = shown.sources.iter().filter_map(|path| match Subject::of_file(path)? {
        Subject::Move(maker) => Some(maker),
        _ => None,
    });
    let (document, base) = (form.workspace.document, makers.find(|maker| maker != moved));
    match base {
        Some(MoveRef { fighter, .. }) if form.layers().own.is_empty() => {
            let text = format!("Inherited from {fighter}. Edits affect only {}.", moved.fighter);
            return chrome::note(ui, text, theme::ACCENT);
        }
        Some(MoveRef { fighter, id }) => {
            chrome::note(ui, format!("Faint values come from {fighter}'s {id}."), theme::FAINT)
        }
        None => {}
    }
    if offer_revert
        && is_inherited(document.loader().sources(), document.game(), moved)
        && ui.small_button("Revert the whole move").clicked()
    {
        form.workspace.run(Command::RevertMove);
    }
}

/// What the keys that are left out come to, where that depends on the rest of the move.
fn usual_values(rules: &GameRules, fighter: &Fighter, shown: &Move, frame: usize) -> Vec<(KeyPath, Value)> {
    let mut usual = vec![
        (KeyPath::of("name"), shown.id.as_str().into()),
        (KeyPath::of("stance"), shown.stance.word().into()),
    ];
    let picture = shown.frames.get(frame).and_then(|frame| *frame.picture);
    usual.extend(
        picture
            .map(|it| (KeyPath::frame(frame, "sprite"), fighter.art.sprite_name(it.sheet, it.cell).into())),
    );
    for (name, hit) in shown.file.hits.keys().zip(&shown.hits) {
        let reaction = rules.reaction(hit.reaction);
        let blocked = reaction.block.map(|id| rules.reaction(id));
        let ticks = |ticks: u16| Value::from(i64::from(ticks));
        let values = [
            ("reaction", Some(rules.reaction_name(hit.reaction).into())),
            ("chip", Some(hit.chip.into())),
            ("hitstop", Some(ticks(reaction.hitstop))),
            ("hitstun", reaction.stun.map(ticks)),
            ("blockstun", blocked.and_then(|it| it.stun).map(ticks)),
            ("pushback", Some(reaction.pushback.to_num::<f64>().into())),
            ("block_pushback", blocked.map(|it| it.pushback.to_num::<f64>().into())),
        ];
        let hit = KeyPath::of("hits").field(name);
        usual.extend(values.into_iter().filter_map(|(key, value)| Some((hit.field(key), value?))));
    }
    usual
}
