//! A fighter's cancels as groups, nodes and edges, laid out in the graph's own points.

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use kumite_engine::rules::{Cancel, Fighter, Move, MoveId};
use std::collections::{BTreeMap, BTreeSet};

const NODE: Vec2 = vec2(146.0, 18.0);
const ROW: f32 = NODE.y + 2.0;
const HEADER: f32 = 22.0;
const PADDING: f32 = 4.0;
/// The room between groups, across for the edges and down.
const GAP: Vec2 = vec2(72.0, 14.0);
/// A column holds at least this many rows before a group goes on in the next.
const FEWEST_ROWS: usize = 26;

/// What a move can be cancelled into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Target {
    /// A place on the cancel ladder.
    Class(usize),
    Move(MoveId),
}

/// The moves of one class, or those of none.
pub(super) struct Group {
    pub class: Option<usize>,
    pub rect: Rect,
    pub size: usize,
}

pub(super) struct Node {
    pub rect: Rect,
    pub group: usize,
    pub targets: BTreeSet<Target>,
}

pub(super) struct Graph {
    /// Those of no class first, and then up the ladder.
    pub groups: Vec<Group>,
    pub nodes: BTreeMap<MoveId, Node>,
    /// For a group and a class, how many of the group's moves cancel into that class.
    pub bundles: BTreeMap<(usize, usize), usize>,
    pub bounds: Rect,
}

/// What one entry of a cancel list names, on a ladder of this many classes.
pub(super) fn targets(cancel: &Cancel, classes: usize) -> impl Iterator<Item = Target> {
    let named = (0..classes).filter(|class| cancel.classes >> class & 1 != 0).map(Target::Class);
    named.chain(cancel.moves.iter().copied().map(Target::Move))
}

impl Group {
    /// Whether an edge between the two passes behind no other group.
    pub fn is_beside(&self, other: &Self) -> bool {
        (other.rect.left() - self.rect.right()).max(self.rect.left() - other.rect.right()) <= GAP.x + 1.0
    }

    pub fn header(&self) -> Rect {
        self.rect.with_max_y(self.rect.top() + HEADER)
    }
}

impl Graph {
    pub fn of(fighter: &Fighter, classes: usize) -> Self {
        let cancels = fighter.moves.iter().flat_map(|it| &it.cancels);
        let named: BTreeSet<MoveId> = cancels.flat_map(|cancel| cancel.moves.iter().copied()).collect();
        let takes_part = |it: &Move| {
            let is_pressed =
                it.commands.iter().any(|command| command.buttons != 0 || command.motion.is_some());
            it.spawned.is_none() && (it.class != 0 || it.strikes || is_pressed || !it.cancels.is_empty())
        };
        let mut members = vec![Vec::new(); classes + 1];
        for id in fighter.move_ids().filter(|id| takes_part(fighter.get(*id)) || named.contains(id)) {
            let class = fighter.get(id).class;
            members[if class == 0 { 0 } else { class.trailing_zeros() as usize + 1 }].push(id);
        }
        // About as tall as wide, however many moves there are.
        let rows = FEWEST_ROWS
            .max((members.iter().map(Vec::len).sum::<usize>() as f32 * NODE.x / ROW).sqrt() as usize);
        let mut graph =
            Self { groups: Vec::new(), nodes: BTreeMap::new(), bundles: BTreeMap::new(), bounds: Rect::ZERO };
        let mut corner = Pos2::ZERO;
        for (group, ids) in members.iter_mut().enumerate() {
            ids.sort_by(|a, b| natord::compare(&fighter.get(*a).id, &fighter.get(*b).id));
            let across = ids.len().div_ceil(rows).max(1);
            let down = ids.len().div_ceil(across);
            let size =
                vec2(across as f32 * (NODE.x + PADDING) + PADDING, HEADER + down as f32 * ROW + PADDING);
            if corner.y > 0.0 && (corner.y + size.y > HEADER + PADDING + rows as f32 * ROW || across > 1) {
                corner = pos2(graph.bounds.right() + GAP.x, 0.0);
            }
            for (place, &id) in ids.iter().enumerate() {
                let offset = vec2((place / down) as f32 * (NODE.x + PADDING), (place % down) as f32 * ROW);
                let rect = Rect::from_min_size(corner + vec2(PADDING, HEADER) + offset, NODE);
                let targets = fighter.get(id).cancels.iter().flat_map(|it| targets(it, classes)).collect();
                graph.add(id, Node { rect, group, targets });
            }
            let rect = Rect::from_min_size(corner, size);
            graph.groups.push(Group { class: group.checked_sub(1), rect, size: ids.len() });
            (graph.bounds, corner.y) = (graph.bounds.union(rect), rect.bottom() + GAP.y);
            // A long class has its column to itself, so that its edges all leave the same way.
            if group > 0 && down > rows / 2 {
                corner = pos2(graph.bounds.right() + GAP.x, 0.0);
            }
        }
        // Edges within the last column loop out to its right.
        graph.bounds.max.x += GAP.x * 0.65;
        graph
    }

    fn add(&mut self, id: MoveId, node: Node) {
        for target in &node.targets {
            if let Target::Class(class) = *target {
                *self.bundles.entry((node.group, class)).or_default() += 1;
            }
        }
        self.nodes.insert(id, node);
    }

    /// What an edge into a target points at.
    pub fn rect_of(&self, target: Target) -> Rect {
        match target {
            Target::Class(class) => self.groups[class + 1].header(),
            Target::Move(id) => self.nodes[&id].rect,
        }
    }

    pub fn target_at(&self, point: Pos2) -> Option<Target> {
        let node = self.nodes.iter().find(|(_, node)| node.rect.expand(1.0).contains(point));
        let class = || self.groups.iter().find(|group| group.rect.contains(point))?.class.map(Target::Class);
        node.map(|(&id, _)| Target::Move(id)).or_else(class)
    }
}
