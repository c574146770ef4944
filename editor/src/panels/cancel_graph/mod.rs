//! The Cancels page: what each move can be cancelled into.
//!
//! Edges into a class are drawn once for each group, and marked on each move. Only the selected
//! move's, and those into follow-ups, are drawn one by one, so that the picture stays readable with hundreds of moves.

mod edits;
mod graph;
mod paint;

use crate::app::{Command, Page, Workspace, theme};
use crate::document::MoveRef;
use edits::Lists;
use egui::emath::TSTransform;
use egui::{
    Color32, CursorIcon, Label, Pos2, Rect, Response, RichText, Role, Sense, Stroke, Ui, WidgetInfo, vec2,
};
use graph::{Graph, Target};
use kumite_engine::rules::{Fighter, MoveId};
use paint::{Pen, color_of};
use std::sync::Arc;

const ZOOM: std::ops::RangeInclusive<f32> = 0.15..=2.5;
/// With more edges into follow-ups than this, only the selected move's are drawn.
const MOST_FAINT_EDGES: usize = 24;
/// With more nodes in sight than this, only the selected one and the one under the pointer are drawn in full.
const MOST_FULL_NODES: usize = 120;
const HANDLE: f32 = 14.0;

#[derive(Default)]
pub struct CancelGraph {
    graph: Option<(Arc<Fighter>, Graph)>,
    /// From the graph to the page's corner; none fits the whole graph to the page.
    view: Option<TSTransform>,
    /// The selected move that has been brought into sight.
    followed: MoveRef,
}

impl CancelGraph {
    pub fn run(&mut self, workspace: &Workspace, command: Command) {
        if command == Command::FitCanvas && workspace.selection.page == Page::Cancels {
            self.view = None;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let game = workspace.game();
        let Some((rules, fighter)) =
            game.rules.as_ref().zip(game.fighters.get(&workspace.selection.moved.fighter))
        else {
            return;
        };
        let lists = Lists { fighter, classes: &rules.file.classes };
        if self
            .graph
            .take_if(|(old, _)| !Arc::ptr_eq(old, fighter))
            .is_some_and(|(old, _)| old.id != fighter.id)
        {
            self.view = None;
        }
        let (_, graph) =
            self.graph.get_or_insert_with(|| (fighter.clone(), Graph::of(fighter, lists.classes.len())));
        ui.horizontal(|ui| {
            if ui
                .button("Fit")
                .accessible_name("Fit the graph")
                .on_hover_text("Show the whole graph (F)")
                .clicked()
            {
                self.view = None;
            }
            let hint =
                "Drag a move onto a class or a move to add a cancel. Click a move to see and remove its own.";
            ui.add(Label::new(RichText::new(hint).color(theme::FAINT)).truncate());
        });
        let (room, background) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        background.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Cancel graph"));
        let selected = fighter.find(&workspace.selection.moved.id);
        if self.followed != workspace.selection.moved {
            self.followed = workspace.selection.moved.clone();
            if let Some((view, node)) = self.view.as_mut().zip(selected.and_then(|id| graph.nodes.get(&id))) {
                let (page, rect) = (Rect::from_min_size(Pos2::ZERO, room.size()), *view * node.rect);
                if !page.intersects(rect) {
                    view.translation += page.center() - rect.center();
                }
            }
        }
        let page_from_graph = steer(ui, &background, &mut self.view, fitted(graph.bounds, room));
        let painter = &ui.painter_at(room);
        painter.rect_filled(room, 2.0, theme::WELL);
        let screen_from_graph = TSTransform::from_translation(room.min.to_vec2()) * page_from_graph;

        let sheet = Sheet { ui, room, graph, selected, pen: Pen { painter, screen_from_graph, lists } };
        sheet.groups();
        sheet.other_edges();
        let drawn_from = sheet.nodes(workspace);
        sheet.own_edges(workspace);
        if let Some((from, drag)) = drawn_from {
            sheet.new_edge(workspace, from, &drag);
        }
    }
}

fn fitted(bounds: Rect, room: Rect) -> TSTransform {
    let zoom = ((room.size() - vec2(16.0, 16.0)) / bounds.size()).min_elem().clamp(*ZOOM.start(), 1.15);
    TSTransform::new((room.size() - bounds.size() * zoom).max(egui::Vec2::ZERO) / 2.0, zoom)
}

/// The wheel zooms about the pointer, and a drag on the background or with the middle button pans.
fn steer(ui: &Ui, background: &Response, view: &mut Option<TSTransform>, fitted: TSTransform) -> TSTransform {
    let mut now = view.unwrap_or(fitted);
    let pointer = ui.pointer_hover_pos().filter(|_| background.contains_pointer());
    let (zoom, middle) = ui.input(|input| {
        let middle = if input.pointer.middle_down() { input.pointer.delta() } else { egui::Vec2::ZERO };
        (input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp(), middle)
    });
    if background.dragged() {
        now.translation += background.drag_delta();
    } else if let Some(pointer) = pointer {
        let (pivot, scaling) =
            (pointer - background.rect.min, (now.scaling * zoom).clamp(*ZOOM.start(), *ZOOM.end()));
        if scaling != now.scaling {
            now = TSTransform::new(pivot - (pivot - now.translation) * (scaling / now.scaling), scaling);
        }
        now.translation += middle;
    }
    if now != view.unwrap_or(fitted) {
        *view = Some(now);
    }
    now
}

/// The graph on one drawn frame.
struct Sheet<'a> {
    ui: &'a Ui,
    room: Rect,
    graph: &'a Graph,
    selected: Option<MoveId>,
    pen: Pen<'a>,
}

impl Sheet<'_> {
    /// The part of a rectangle of the screen that is on the page, if any is.
    fn control(&self, rect: Rect, sense: Sense, label: String) -> Option<Response> {
        let rect = Some(rect.intersect(self.room)).filter(Rect::is_positive)?;
        let response = self.ui.interact(rect, self.ui.scope_id().with(&label), sense);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
        Some(response)
    }

    fn groups(&self) {
        let lists = self.pen.lists;
        for (index, group) in self.graph.groups.iter().enumerate() {
            self.pen.group(group);
            let Some(name) = group.class.map(|class| lists.name(Target::Class(class))) else { continue };
            let header = self.control(
                self.pen.screen_from_graph * group.header(),
                Sense::hover(),
                format!("Class {name}"),
            );
            header.map(|header| {
                header.on_hover_ui(|ui| {
                    ui.label(format!("Drop a move here to let it cancel into any {name}."));
                    for (&(_, class), count) in self.graph.bundles.range((index, 0)..(index + 1, 0)) {
                        ui.weak(format!("{count} of {} cancel into {}", group.size, lists.classes[class]));
                    }
                })
            });
        }
    }

    /// Every edge from a move to a move.
    fn named_edges(&self) -> impl Iterator<Item = (MoveId, Target)> {
        let edges =
            self.graph.nodes.iter().flat_map(|(&from, node)| node.targets.iter().map(move |&to| (from, to)));
        edges.filter(|(_, to)| matches!(to, Target::Move(_)))
    }

    fn other_edges(&self) {
        let graph = self.graph;
        for (&(group, class), &count) in &graph.bundles {
            let (from, to) = (&graph.groups[group], &graph.groups[class + 1]);
            if from.is_beside(to) {
                let color = color_of(Target::Class(class)).gamma_multiply(0.35);
                self.pen.edge(
                    from.header(),
                    to.header(),
                    Stroke::new(1.0 + 2.0 * count as f32 / from.size as f32, color),
                );
            }
        }
        let is_follow_up =
            |to: Target| matches!(to, Target::Move(id) if self.pen.lists.fighter.get(id).file.follow_up);
        let strings: Vec<_> = self
            .named_edges()
            .filter(|&(from, to)| is_follow_up(to) && graph.nodes[&from].group > 0)
            .collect();
        for &(from, to) in strings.iter().filter(|_| strings.len() <= MOST_FAINT_EDGES) {
            self.pen.edge(
                graph.nodes[&from].rect,
                graph.rect_of(to),
                Stroke::new(1.0, theme::FAINT.gamma_multiply(0.6)),
            );
        }
    }

    /// Gives the move that an edge is being drawn from.
    fn nodes(&self, workspace: &mut Workspace) -> Option<(MoveId, Response)> {
        let (lists, visuals, mut drawn_from) = (self.pen.lists, self.ui.visuals(), None);
        let placed =
            self.graph.nodes.iter().map(|(&id, node)| (id, node, self.pen.screen_from_graph * node.rect));
        let in_sight: Vec<_> = placed.filter(|(.., rect)| rect.intersects(self.room)).collect();
        let crowded = in_sight.len() > MOST_FULL_NODES;
        let pointers = self.ui.input(|input| [input.pointer.latest_pos(), input.pointer.press_origin()]);
        for (id, node, rect) in in_sight {
            let subject = lists.fighter.get(id);
            if crowded && self.selected != Some(id) && !pointers.iter().flatten().any(|&at| rect.contains(at))
            {
                self.pen.plain_node(node, subject, visuals.widgets.inactive.weak_bg_fill);
                continue;
            }
            let label = format!("Cancels of {}", subject.id);
            let Some(response) = self.control(rect, Sense::click_and_drag(), label) else { continue };
            let fill = if self.selected == Some(id) {
                visuals.selection.bg_fill
            } else {
                visuals.widgets.style(&response).weak_bg_fill
            };
            self.pen.node(node, subject, fill);
            let primary = egui::PointerButton::Primary;
            if response.clicked() || response.drag_started_by(primary) {
                workspace.selection.select_move(MoveRef::new(&lists.fighter.id, &subject.id));
                self.ui.ctx().request_repaint();
            }
            if response.double_clicked() {
                workspace.selection.page = Page::Move;
            }
            if response.dragged_by(primary) || response.drag_stopped_by(primary) {
                drawn_from = Some((id, response));
                continue;
            }
            response.on_hover_ui(|ui| {
                ui.strong(subject.name());
                for &to in &node.targets {
                    ui.label(format!("into {}: {}", lists.name(to), lists.terms(id, to)));
                }
                ui.weak("Double-click to open");
            });
        }
        drawn_from
    }

    /// The selected move's edges, out and in, each with a handle that removes it.
    fn own_edges(&self, workspace: &mut Workspace) {
        let Some((&id, node)) = self.selected.and_then(|id| self.graph.nodes.get_key_value(&id)) else {
            return;
        };
        let incoming = self.named_edges().filter(|&(from, to)| to == Target::Move(id) && from != id);
        let edges = node.targets.iter().map(|&to| (id, to)).chain(incoming).map(|(from, to)| {
            let stroke = Stroke::new(1.8, if from == id { color_of(to) } else { theme::FAINT });
            (from, to, self.pen.edge(self.graph.nodes[&from].rect, self.graph.rect_of(to), stroke))
        });
        let (lists, mut taken) = (self.pen.lists, Vec::<Pos2>::new());
        let edges: Vec<_> = edges.collect();
        let others = edges.iter().map(|&(from, to, _)| if from == id { to } else { Target::Move(from) });
        for end in others.chain([Target::Move(id)]).filter(|end| matches!(end, Target::Move(_))) {
            self.pen.tag(self.graph.rect_of(end), lists.name(end));
        }
        for (from, to, mut at) in edges {
            while taken.iter().any(|other| other.distance(at) < HANDLE) {
                at.y += HANDLE / 2.0;
            }
            taken.push(at);
            let label =
                format!("Remove the cancel of {} into {}", lists.name(Target::Move(from)), lists.name(to));
            let rect = Rect::from_center_size(at, vec2(HANDLE, HANDLE));
            let Some(handle) = self.control(rect, Sense::click(), label.clone()) else { continue };
            let color = if handle.hovered() { theme::ERROR } else { color_of(to) };
            self.pen.painter.circle(at, HANDLE / 2.0 - 0.5, theme::WELL, Stroke::new(1.0, color));
            for arm in [vec2(2.5, 2.5), vec2(2.5, -2.5)] {
                self.pen.painter.line_segment([at - arm, at + arm], Stroke::new(1.3, color));
            }
            if handle
                .on_hover_ui(|ui| drop(ui.label(format!("{label}\n({})", lists.terms(from, to)))))
                .clicked()
            {
                workspace.edit(lists.disconnect(from, to));
            }
        }
    }

    fn new_edge(&self, workspace: &mut Workspace, from: MoveId, drag: &Response) {
        let Some(pointer) = self.ui.pointer_latest_pos().filter(|at| self.room.contains(*at)) else { return };
        let (point, source) = (self.pen.screen_from_graph.inverse() * pointer, self.graph.nodes[&from].rect);
        // A slip of the hand must not make a move cancel into itself: that takes leaving it and coming back.
        let has_left = self.ui.data_mut(|data| {
            let left = data.get_temp_mut_or_default::<bool>(drag.id);
            *left = *left && !drag.drag_started() || !source.expand(6.0).contains(point);
            *left
        });
        let Some(target) = has_left.then(|| self.graph.target_at(point)) else { return };
        let end = target.map_or(Rect::from_pos(point), |target| self.graph.rect_of(target));
        self.ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        self.pen.edge(source, end, Stroke::new(1.8, theme::ACCENT));
        self.pen.outline(
            end,
            Stroke::new(1.5, if target.is_some() { theme::ACCENT } else { Color32::TRANSPARENT }),
        );
        let lists = self.pen.lists;
        if let Some(target) = target.filter(|_| drag.drag_stopped()) {
            let names = [Target::Move(from), target].map(|it| lists.name(it));
            match lists.connect(from, target) {
                Some(edit) => workspace.edit(edit),
                None => workspace.say(format!("{} already cancels into {}", names[0], names[1])),
            }
        }
    }
}
