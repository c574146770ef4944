//! The starter game is built into the binary, so a change to it must rebuild the binary.

fn main() {
    for path in ["game.toml", "screens.toml", "characters", "stages", "schemas"] {
        println!("cargo::rerun-if-changed=../{path}");
    }
}
