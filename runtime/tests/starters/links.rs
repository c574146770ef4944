use crate::fight::ROOT;
use std::fs::{read_dir, read_to_string};
use std::path::Path;

/// A page without its fenced code, in which `#` begins a comment.
fn prose(page: &Path) -> String {
    read_to_string(page).unwrap().split("```").step_by(2).collect()
}

fn anchor_of(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).collect()
}

#[test]
fn every_link_in_the_manual_leads_to_a_file_and_a_heading() {
    let root = Path::new(ROOT);
    let docs = read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let mut followed = 0;
    for page in pages.chain([root.join("README.md")]) {
        let text = prose(&page);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            let has_heading =
                || prose(&target).lines().any(|line| line.starts_with('#') && anchor_of(line) == anchor);
            assert!(target.exists() && (anchor.is_empty() || has_heading()), "{}: {link}", page.display());
            followed += 1;
        }
    }
    assert!(followed > 0);
}
