//! What each column of the table shows, and how it sorts.

use super::measurements::Row;
use crate::document::Figure;
use kumite_engine::analysis::FrameData;
use std::cmp::Ordering;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Name,
    Input,
    Class,
    Figure(Figure),
    Guard,
    Note,
}

/// Each with its heading and its least width. Notes, which come last, show where there is room.
pub(super) const COLUMNS: [(Column, &str, f32); 12] = [
    (Column::Name, "Move", 120.0),
    (Column::Input, "Input", 60.0),
    (Column::Class, "Class", 62.0),
    (Column::Figure(Figure::Startup), "Startup", 46.0),
    (Column::Figure(Figure::Active), "Active", 44.0),
    (Column::Figure(Figure::Recovery), "Recovery", 56.0),
    (Column::Figure(Figure::Total), "Total", 36.0),
    (Column::Figure(Figure::Damage), "Damage", 50.0),
    (Column::Figure(Figure::OnHit), "On hit", 52.0),
    (Column::Figure(Figure::OnBlock), "On block", 54.0),
    (Column::Guard, "Guard", 58.0),
    (Column::Note, "Note", 0.0),
];

impl Column {
    pub fn text(self, row: &Row) -> String {
        match self {
            Self::Name => row.subject.name().into(),
            Self::Input => {
                row.now.map_or_else(|| row.subject.file.input.join(" / "), |data| data.input.clone())
            }
            Self::Class => row.subject.file.class.clone().unwrap_or_default(),
            _ => row.now.map(|data| self.measured(data)).unwrap_or_default(),
        }
    }

    fn measured(self, data: &FrameData) -> String {
        match self {
            Self::Figure(figure) => match (figure, figure.of(data), &data.active) {
                (Figure::Active, _, Some(stretches)) => stretches.to_string(),
                (Figure::OnHit, Some(ticks), _) if data.knockdown => format!("KD {ticks:+}"),
                (Figure::OnHit | Figure::OnBlock, Some(ticks), _) => format!("{ticks:+}"),
                (_, value, _) => value.map_or("-".into(), |value| value.to_string()),
            },
            Self::Guard => data.guard.unwrap_or_default().into(),
            Self::Note => data.note.clone(),
            Self::Name | Self::Input | Self::Class => String::new(),
        }
    }

    /// What it measured when the game was last saved, if that was something else.
    pub fn was(self, row: &Row) -> Option<String> {
        let (now, saved) = row.now.zip(row.saved).filter(|(now, saved)| !std::ptr::eq(*now, *saved))?;
        Some(self.measured(saved)).filter(|was| *was != self.measured(now))
    }

    /// A row without the figure comes last, whichever way the column is sorted.
    pub fn sort(self, rows: &mut [Row], descending: bool) {
        let directed = |order: Ordering| if descending { order.reverse() } else { order };
        match self {
            Self::Figure(figure) => rows.sort_by(|a, b| {
                let [a, b] = [a, b].map(|row| row.now.and_then(|data| figure.of(data)));
                a.is_none().cmp(&b.is_none()).then(directed(a.cmp(&b)))
            }),
            Self::Class => rows.sort_by(|a, b| {
                directed(a.subject.class.trailing_zeros().cmp(&b.subject.class.trailing_zeros()))
            }),
            Self::Name => {
                rows.sort_by(|a, b| directed(natord::compare_ignore_case(a.subject.name(), b.subject.name())))
            }
            _ => {
                rows.sort_by_cached_key(|row| self.text(row));
                if descending {
                    rows.reverse();
                }
            }
        }
    }
}
