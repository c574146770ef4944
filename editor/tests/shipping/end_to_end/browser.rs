use super::chromium::{Chromium, serve};
use super::process::eventually;
use super::script::{Seat, play_to_results};
use super::{NAME, Shipped, checksum_in, replay_below};
use crate::support::write;
use serde_json::{Value, json};

const WINDOW: [u32; 2] = [900, 540];
const IN_THE_GAME: [u32; 2] = [30, 30];
const OUTSIDE_THE_GAME: [u32; 2] = [880, 520];
const SAVED: &str = "Object.keys(localStorage).filter(key => key.endsWith('.replay'))";

impl Seat for Chromium {
    fn target(&self) -> &'static str {
        "web"
    }

    fn key(&mut self, code: &str, downs: &[bool]) {
        downs.iter().for_each(|&down| Chromium::key(self, code, down));
    }

    fn traced(&mut self) -> Option<String> {
        self.waiting_line()
    }

    fn picture(&mut self) -> image::RgbImage {
        Chromium::picture(self)
    }
}

/// Opens the game as a game site shows it, framed in a long page from another origin, and clicks in it.
fn open_framed(game: &Shipped, address: &str, browser: &mut Chromium) {
    let frame =
        format!("<iframe src='{address}?trace' width=854 height=480 allow='fullscreen; gamepad'></iframe>");
    write(game.home.path(), "index.html", format!("<body style='height: 3000px'>{frame}"));
    browser.open(&serve(game.home.path()));
    browser.see("title");
    browser.click(OUTSIDE_THE_GAME);
    browser.until("document.body.innerText == 'Click to play'");
    browser.click(IN_THE_GAME);
    browser.until("document.body.innerText == ''");
}

fn get_storage_key(game: &Shipped, path: &str) -> String {
    format!("kumite-play/{}/{path}", game.loader.game().rules.as_ref().unwrap().file.id.as_ref().unwrap())
}

/// From the title, whose menu has not been moved.
fn open_replays(browser: &mut Chromium) {
    browser.tap("ArrowUp ArrowUp Enter");
    browser.see("replays");
}

#[test]
#[ignore = "needs the web player and Chromium: ./dev test-web"]
fn the_game_is_played_to_its_results_in_a_frame_and_its_replay_is_kept_and_saved_as_a_file() {
    let (game, mut browser) = (Shipped::to("web"), Chromium::start(WINDOW, &[]));
    let address = serve(&game.folder);
    open_framed(&game, &address, &mut browser);
    assert_eq!(browser.evaluate("document.title"), NAME);
    let results = play_to_results(&mut browser);
    assert_eq!(browser.call("Runtime.evaluate", json!({"expression": "scrollY"}))["result"]["value"], 0);

    open_framed(&game, &address, &mut browser);
    open_replays(&mut browser);
    browser.tap("Enter");
    browser.see("replay");
    browser.tap("Escape");
    browser.reach("pause");
    browser.photograph("replay-menu", 100);
    browser.tap("ArrowUp ArrowUp ArrowUp Enter");
    game.check_saved_replay(&eventually("the download", || replay_below(&browser.downloads())), &results);
}

#[test]
#[ignore = "needs the web player and Chromium: ./dev test-web"]
fn a_replay_from_another_system_ends_alike_and_is_opened_from_its_file() {
    let (game, mut browser) = (Shipped::to("web"), Chromium::start(WINDOW, &[]));
    let (replay, checksum) = game.write_reference_replay();
    browser.open(&format!("{}?trace", serve(&game.folder)));
    browser.reach("title");
    let text = Value::from(std::fs::read_to_string(&replay).unwrap());
    let ending = browser.evaluate(&format!(
        "Promise.all([import('./kumite-play.js'), fetch('game.kumite').then(it => it.bytes())])
            .then(([player, pack]) => player.replay_headless(pack, {text}))"
    ));
    assert_eq!(checksum_in(ending.as_str().unwrap().as_bytes()), checksum);

    open_replays(&mut browser);
    browser.call("Page.setInterceptFileChooserDialog", json!({"enabled": true}));
    browser.tap("Enter");
    let chooser = browser.event("Page.fileChooserOpened")["backendNodeId"].take();
    browser.call("DOM.setFileInputFiles", json!({"backendNodeId": chooser, "files": [replay]}));
    browser.reach("replay");
    browser.tap("Escape ArrowUp Enter");
    browser.reach("replays");

    // The same file, dropped on the game, is not kept twice.
    let data = json!({"items": [], "files": [replay], "dragOperationsMask": 1});
    for kind in ["dragEnter", "dragOver", "drop"] {
        browser.call("Input.dispatchDragEvent", json!({"type": kind, "x": 99, "y": 99, "data": data}));
    }
    browser.reach("replay");
    assert_eq!(browser.evaluate(SAVED), json!([get_storage_key(&game, "replays/对局.replay")]));
}

#[test]
#[ignore = "needs the web player and Chromium: ./dev test-web"]
fn sound_full_screen_settings_pads_and_losing_focus_work_as_in_a_window() {
    let (game, mut browser) = (Shipped::to("web"), Chromium::start(WINDOW, &[]));
    // No pad can be plugged into a headless browser, nor its sound heard, so both are met at the page's edge.
    let stand_ins = "
        const buttons = Array.from({length: 17}, () => ({pressed: false, value: 0}));
        const pad = {id: 'Test pad', index: 0, connected: true, mapping: 'standard', axes: [0, 0, 0, 0], buttons};
        navigator.getGamepads = () => [pad];
        let loudest = 0;
        const play = AudioBufferSourceNode.prototype.start;
        AudioBufferSourceNode.prototype.start = function (...when) {
            loudest = Math.max(loudest, ...this.buffer.getChannelData(0));
            play.apply(this, when);
        };";
    browser.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": stand_ins}));
    let address = serve(&game.folder);
    browser.open(&format!("{address}?trace"));
    browser.reach("title");
    assert_eq!(browser.evaluate("contexts.map(it => it.state)"), json!(["suspended"]));
    browser.tap("F11");
    browser.until("contexts[0].state == 'running' && loudest > 0.02 && !!document.fullscreenElement");
    let settings = format!("localStorage['{}']", get_storage_key(&game, "settings/settings.toml"));
    browser.until(&format!("{settings}.includes('fullscreen = true')"));

    browser.open(&format!("{address}?trace"));
    browser.reach("title");
    browser.tap("KeyL");
    browser.until("!!document.fullscreenElement");
    browser.tap("F11");
    browser.until(&format!("!document.fullscreenElement && {settings}.includes('fullscreen = false')"));
    browser.evaluate("buttons[0] = {pressed: true, value: 1}");
    browser.reach("level");

    // A key whose release went to another page must count as up, or its next press is lost.
    open_framed(&game, &address, &mut browser);
    Chromium::key(&mut browser, "Enter", true);
    browser.reach("level");
    browser.click(OUTSIDE_THE_GAME);
    Chromium::key(&mut browser, "Enter", false);
    browser.click(IN_THE_GAME);
    browser.until("document.hasFocus()");
    browser.tap("Enter");
    browser.reach("fighters");
}

#[test]
#[ignore = "needs the web player and Chromium: ./dev test-web"]
fn the_page_says_why_the_game_cannot_start() {
    let (game, mut browser) = (Shipped::to("web"), Chromium::start(WINDOW, &[]));
    let address = serve(&game.folder);
    let says = |browser: &mut Chromium, address: &str, text: &str| {
        browser.open(address);
        browser.until(&format!("document.body.innerText.includes('{text}')"));
    };
    says(&mut Chromium::start(WINDOW, &["--disable-3d-apis"]), &address, "needs WebGL");
    says(&mut browser, &format!("file://{}/index.html", game.folder.display()), "only from a web server");
    game.cut_pack_short();
    says(&mut browser, &address, "cut short");
    browser.photograph("damaged", 3);
    std::fs::remove_file(game.pack()).unwrap();
    says(&mut browser, &address, "Cannot download game.kumite (404)");
}

#[test]
#[ignore = "needs the web player and Chromium: ./dev test-web"]
fn data_under_the_title_moves_to_the_id_without_room_for_a_copy() {
    let (game, mut browser) = (Shipped::to("web"), Chromium::start(WINDOW, &[]));
    let address = format!("{}?trace", serve(&game.folder));
    browser.open(&address);
    browser.reach("title");
    // The quota is about five million characters.
    browser.evaluate(&format!(
        "localStorage['kumite-play/{NAME}/settings/settings.toml'] = 'dead_zone = 12';
         localStorage['kumite-play/{NAME}/replays/old.replay'] = '#'.repeat(3e6); true"
    ));
    browser.open(&address);
    browser.reach("title");
    let [replay, settings] =
        ["replays/old.replay", "settings/settings.toml"].map(|path| get_storage_key(&game, path));
    let lengths = "Object.fromEntries(Object.entries(localStorage).map(([key, text]) => [key, text.length]))";
    assert_eq!(browser.evaluate(lengths), json!({ replay: 3_000_000, settings: 14 }));
}
