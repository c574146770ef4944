//! Turns the last combo that was played in the preview into a combo test.

use super::findings::keep;
use crate::app::Workspace;
use crate::job::Job;
use egui::Context;
use kumite_engine::Cues;
use kumite_engine::analysis::{Moment, record};
use kumite_engine::data::ComboDef;
use kumite_runtime::Session;

/// How far back from the tick on screen a combo is looked for: a minute.
const RECENT_TICKS: u32 = 3_600;

#[derive(Default)]
pub struct Recorder(Option<Job<(String, ComboDef)>>);

impl Recorder {
    pub fn start(&mut self, context: &Context, session: Option<&Session>) {
        let mut moments = Vec::new();
        if let Some(session) = session {
            let (rules, first) = session.beginning();
            // The exchange on screen counts whole, wherever in it the preview has stopped.
            let last = session.exchange().map_or(0, |it| *it.end()).max(session.state().tick);
            let from = last.saturating_sub(RECENT_TICKS);
            moments.extend((first.tick >= from).then(|| Moment::new(rules, first, &Cues::default())));
            session.review(from..=last, &mut Cues::explained(), |rules, state, cues| {
                moments.push(Moment::new(rules, state, cues));
            });
        }
        self.0 = Some(Job::start(context, move |_| {
            let def = record(&moments)?;
            Ok((moments[moments.len() - 1].rules.fighters[0].id.0.clone(), def))
        }));
    }

    pub fn update(&mut self, workspace: &mut Workspace) {
        match Job::finish(&mut self.0) {
            Some(Ok((fighter, def)))
                if workspace.game().combos_of(&fighter).iter().any(|it| it.def == def) =>
            {
                workspace.say(format!("{} is a combo test already", def.route));
            }
            Some(Ok((fighter, def))) => {
                keep(workspace, &fighter, &def);
                workspace.say(format!("Recorded {} for {} damage", def.route, def.damage.unwrap_or(0)));
            }
            Some(Err(error)) => workspace.complain(format!("Cannot record a combo: {error}")),
            None => {}
        }
    }
}
