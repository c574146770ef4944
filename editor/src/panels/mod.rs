//! The panels, a module each, and where they go in the window.

mod cancel_graph;
mod canvas;
mod cpu_page;
mod dialogs;
mod fighter_menu;
mod fighter_page;
mod frame_commands;
mod frame_data;
mod game_page;
mod gif_export;
mod inspector;
pub mod lab;
mod move_list;
mod outline;
mod palette;
pub mod preview;
mod problems;
mod screens_page;
mod sheet_view;
mod stage_page;
mod thumbnails;
mod timeline;

pub use outline::Outlines;

use crate::app::{Command, Page, Workspace};
use crate::lab::Playback;
use egui::{CentralPanel, Context, Panel, Ui};
use kumite_runtime::keyboard::Keyboard;
use kumite_runtime::sound::Mixer;

pub struct Panels {
    pub canvas: canvas::Canvas,
    move_list: move_list::MoveList,
    timeline: timeline::Timeline,
    sheet_view: sheet_view::SheetView,
    dialogs: dialogs::Dialogs,
    clipboard: frame_commands::Clipboard,
    pub preview: preview::Preview,
    inspector: inspector::Inspector,
    pub frame_table: frame_data::FrameTable,
    cancel_graph: cancel_graph::CancelGraph,
    stage_page: stage_page::StagePage,
    pub lab: lab::Lab,
    recorder: lab::Recorder,
    palette: palette::Palette,
    gif_export: gif_export::GifExport,
    pub export: crate::export::dialog::ExportDialog,
    pub preview_shown: bool,
    pub problems_shown: bool,
}

impl Panels {
    pub fn new(keyboard: Keyboard, mixer: Mixer) -> Self {
        Self {
            canvas: Default::default(),
            move_list: Default::default(),
            timeline: Default::default(),
            sheet_view: Default::default(),
            dialogs: Default::default(),
            clipboard: Default::default(),
            preview: preview::Preview::new(keyboard, mixer),
            inspector: Default::default(),
            frame_table: Default::default(),
            cancel_graph: Default::default(),
            stage_page: Default::default(),
            lab: Default::default(),
            recorder: Default::default(),
            palette: Default::default(),
            gif_export: Default::default(),
            export: Default::default(),
            preview_shown: true,
            problems_shown: false,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, page_tabs: fn(&mut Ui, &mut Workspace)) {
        self.lab.update(ui.ctx(), workspace);
        self.recorder.update(workspace);
        let width = ui.available_width();
        Panel::left("moves")
            .default_size(176.0)
            .size_range(120.0..=320.0)
            .show(ui, |ui| self.move_list.show(ui, workspace));
        if self.preview_shown {
            let preview = Panel::right("preview")
                .default_size(width * 0.31)
                .size_range(300.0..=(width * 0.6).max(300.0));
            preview.show(ui, |ui| self.preview.show(ui, workspace));
        } else {
            self.preview.hide(workspace);
        }
        if self.problems_shown {
            Panel::bottom("problems")
                .resizable(true)
                .default_size(120.0)
                .show(ui, |ui| problems::show(ui, workspace));
        }
        // A click in those panels can have chosen a move or a frame that is not there.
        workspace.selection.fit(workspace.game());
        Panel::top("pages").show(ui, |ui| page_tabs(ui, workspace));
        if workspace.selection.page == Page::Move {
            let timeline = Panel::bottom("timeline").exact_size(timeline::HEIGHT).resizable(false);
            timeline.show(ui, |ui| self.timeline.show(ui, workspace));
            Panel::right("inspector")
                .default_size(280.0)
                .size_range(240.0..=480.0)
                .show(ui, |ui| self.inspector.show(ui, workspace));
        }
        let margin = if workspace.selection.page == Page::Move { 0 } else { 8 };
        let page = CentralPanel::default().frame(egui::Frame::central_panel(ui.style()).inner_margin(margin));
        page.show(ui, |ui| match workspace.selection.page {
            Page::Move => self.show_frame(ui, workspace),
            Page::FrameData => self.frame_table.show(ui, workspace),
            Page::Cancels => self.cancel_graph.show(ui, workspace),
            Page::Fighter => fighter_page::show(ui, workspace),
            Page::Stage => self.stage_page.show(ui, workspace),
            Page::Game => game_page::show(ui, workspace),
            Page::Cpu => cpu_page::show(ui, workspace, &self.preview),
            Page::Screens => screens_page::show(ui, workspace),
            Page::Lab => self.lab.show(ui, workspace),
        });
        self.palette.show(ui.ctx(), workspace);
        self.gif_export.show(ui.ctx(), workspace);
        self.export.show(ui.ctx(), workspace);
        self.dialogs.show(ui.ctx(), workspace);
    }

    fn show_frame(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let sheet = Panel::bottom("sheet").resizable(true).default_size(60.0).size_range(60.0..=320.0);
        sheet.show(ui, |ui| self.sheet_view.show(ui, workspace));
        let context = ui.ctx();
        let elsewhere =
            context.text_edit_focused() || context.memory(|memory| memory.top_modal_layer().is_some());
        self.canvas.show(ui, workspace, !elsewhere && !self.preview.has_keyboard());
    }

    pub fn watch(&mut self, playback: Playback) {
        self.preview.watch(playback);
        self.preview_shown = true;
    }

    /// Offers a command to each panel. Each acts on its own, and ignores the rest.
    pub fn run(&mut self, context: &Context, workspace: &mut Workspace, command: Command) {
        self.palette.run(context, workspace, command);
        self.gif_export.run(workspace, command);
        self.export.run(workspace, command);
        self.canvas.run(command);
        if workspace.selection.page == Page::Move {
            self.timeline.run(context, command);
        }
        self.dialogs.run(workspace, command);
        self.clipboard.run(context, workspace, command);
        self.preview_shown ^= command == Command::TogglePreview;
        self.problems_shown ^= command == Command::ToggleProblems;
        self.lab.run(workspace, command);
        if command == Command::RecordCombo {
            self.recorder.start(context, self.preview.session());
        }
        self.cancel_graph.run(workspace, command);
        self.preview_shown |= self.preview.run(workspace, command);
    }
}
