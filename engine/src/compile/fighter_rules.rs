//! A fighter's own rules: the last `rules` of its lineage, and each `added_rules` from there on.

use super::Diagnostic;
use super::lineage::Ancestor;
use super::parse::has_key;
use super::reporter::{Key, Reporter};
use super::scope::Scope;
use crate::data::RuleDef;
use crate::limits;
use crate::rules::RuleSet;

/// One list of rules in one file.
pub(super) struct RuleList<'a> {
    pub owner: &'a Ancestor<'a>,
    pub key: &'static str,
    pub rules: &'a [RuleDef],
}

/// The lists that apply to the last fighter of `lineage`, in the order in which they run.
pub(super) fn find_lists<'a>(lineage: &'a [Ancestor<'a>]) -> Vec<RuleList<'a>> {
    let last_reset = lineage.iter().rposition(|ancestor| has_key(ancestor.file, "rules")).unwrap_or(0);
    let lists =
        lineage[last_reset..].iter().flat_map(|owner| {
            [("rules", &owner.def.rules), ("added_rules", &owner.def.added_rules)]
                .map(|(key, rules)| RuleList { owner, key, rules })
        });
    lists.filter(|list| !list.rules.is_empty()).collect()
}

pub(super) fn compile(scope: Scope, lineage: &[Ancestor], diagnostics: &mut Vec<Diagnostic>) -> RuleSet {
    let mut rules = Vec::new();
    for list in find_lists(lineage) {
        let (key, mut reporter) = (Key::top(list.key), Reporter::new([list.owner.file]));
        if reporter.at_most(key, "rules", rules.len() + list.rules.len(), limits::RULES) {
            rules.extend(scope.with_salt(&list.owner.id).compile_rules(key, list.rules, &mut reporter));
        }
        diagnostics.append(&mut reporter.found);
    }
    diagnostics.extend(report_dropped_rules(lineage));
    rules.into()
}

/// Warns where a `rules` leaves inherited rules out. An empty one can only be meant to.
fn report_dropped_rules(lineage: &[Ancestor]) -> Vec<Diagnostic> {
    let Some(index) = lineage.iter().rposition(|ancestor| has_key(ancestor.file, "rules")) else {
        return Vec::new();
    };
    let (own_rules, mut reporter) = (&lineage[index].def.rules, Reporter::new([lineage[index].file]));
    let inherited = find_lists(&lineage[..index]);
    let dropped = inherited.iter().find(|list| list.rules.iter().any(|rule| !own_rules.contains(rule)));
    if let Some(list) = dropped.filter(|_| !own_rules.is_empty()) {
        reporter.warn(
            Key::top("rules"),
            format!(
                "`rules` replaces the rules of `{}`, which then do not apply to this fighter",
                list.owner.id
            ),
            "rename it to `added_rules`; to replace them on purpose, also write `rules = []`",
        );
    }
    reporter.found
}
