use crate::support::{Desk, read, write};
use kumite_engine::ai::random_match;
use kumite_engine::{Match, Setup};
use kumite_runtime::replay::Replay;

#[test]
fn a_replay_opens_in_the_preview_and_says_when_the_rules_have_changed() {
    let mut desk = Desk::on("kai", "far_c");
    let (rules, setup) = (desk.editor().document.game().versus(["kai"; 2], None).unwrap(), Setup::default());
    let inputs = random_match(&rules, Match::new(&rules, setup), 3, 500);
    write(desk.game.path(), "best.replay", Replay::record(&rules, setup, &inputs).to_text().unwrap());
    let open = |desk: &mut Desk| {
        let (context, path) = (desk.harness.ctx.clone(), desk.game.path().join("best.replay"));
        desk.editor_mut().open_replay(&context, &path);
        desk.harness.run_steps(2);
    };
    open(&mut desk);
    let session = desk.editor().panels.preview.session().unwrap();
    assert_eq!(Vec::from_iter((1..=500).filter_map(|tick| session.inputs_at(tick))), inputs);
    assert_eq!(desk.editor().status(), "");

    let path = "characters/kai/fighter.toml";
    write(desk.game.path(), path, format!("damage_taken = 2\n{}", read(desk.game.path(), path)));
    desk.editor_mut().reload(&[path.into()].into());
    open(&mut desk);
    let status = desk.editor().status();
    assert!(status.contains("from tick") && status.contains("characters/kai changed"), "{status}");
}
