use crate::fight::ROOT;
use std::fs::read_to_string;

/// An excerpt names its file on its first line, and may leave lines out but not reorder them.
#[test]
fn every_excerpt_still_stands_in_the_file_that_it_names() {
    let recipes = read_to_string(format!("{ROOT}/docs/recipes.md")).unwrap();
    let excerpts: Vec<_> =
        recipes.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(!excerpts.is_empty());
    for excerpt in excerpts {
        let mut quoted = excerpt.lines().filter(|line| !line.is_empty());
        let path = quoted.next().and_then(|line| line.strip_prefix("# ")).expect("an excerpt names its file");
        let file = read_to_string(format!("{ROOT}/{path}")).unwrap_or_else(|error| panic!("{path}: {error}"));
        let mut lines = file.lines();
        for line in quoted {
            assert!(
                lines.any(|written| written == line),
                "{path} no longer has `{line}` where the recipe has it"
            );
        }
    }
}
