//! `kumite frames`.

use anyhow::Result;
use kumite_engine::analysis::{FrameData, measure_all};
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder.
    game: PathBuf,
    /// The fighter's id.
    fighter: String,
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Table,
    Json,
    Csv,
    Md,
}

const COLUMNS: [&str; 15] = [
    "move",
    "name",
    "input",
    "class",
    "startup",
    "active",
    "recovery",
    "total",
    "damage",
    "hits",
    "guard",
    "on_hit",
    "on_block",
    "knockdown",
    "note",
];

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<()> {
    let (_, rules) = super::load_match(&arguments.game, [&arguments.fighter; 2].map(String::as_str), None)?;
    let rows = measure_all(&rules);
    let cells = rows.iter().map(|row| cells(row, arguments.format));
    match arguments.format {
        Format::Json => super::print_json(out, &rows)?,
        Format::Csv => {
            let mut writer = csv::Writer::from_writer(Vec::new());
            writer.write_record(COLUMNS)?;
            cells.into_iter().try_for_each(|row| writer.write_record(row))?;
            out.write_all(&writer.into_inner()?)?;
        }
        Format::Table | Format::Md => {
            let mut table = comfy_table::Table::new();
            let preset = if arguments.format == Format::Md {
                comfy_table::presets::ASCII_MARKDOWN
            } else {
                comfy_table::presets::NOTHING
            };
            table.load_style(preset).set_header(COLUMNS).add_rows(cells);
            writeln!(out, "{}", table.trim_fmt())?;
        }
    }
    Ok(())
}

fn cells(row: &FrameData, format: Format) -> [String; COLUMNS.len()] {
    fn figure(value: Option<impl ToString>) -> String {
        value.map(|it| it.to_string()).unwrap_or_default()
    }

    let text = |text: &str| inert(text, format);
    // In a spreadsheet a plus would begin a formula.
    let advantage = |ticks: Option<i32>| {
        figure(
            ticks.map(|it| if it > 0 && format != Format::Csv { format!("+{it}") } else { it.to_string() }),
        )
    };
    [
        text(&row.id),
        text(&row.name),
        text(&row.input),
        text(row.class.as_deref().unwrap_or_default()),
        figure(row.startup),
        figure(row.active.as_ref()),
        figure(row.recovery),
        figure(row.total),
        figure(row.damage),
        figure((row.hits > 0).then_some(row.hits)),
        figure(row.guard),
        advantage(row.on_hit),
        advantage(row.on_block),
        figure(row.knockdown.then_some("yes")),
        text(&row.note),
    ]
}

/// A designer's text, made so that a terminal, spreadsheet or wiki shows it and does not run it.
fn inert(text: &str, format: Format) -> String {
    let text = text.replace(char::is_control, " ");
    match format {
        Format::Csv if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}"),
        Format::Md => {
            let mut escaped = String::new();
            for (index, c) in text.char_indices() {
                // An underscore inside a word means nothing, and ids are full of them.
                let in_word = text[..index].ends_with(char::is_alphanumeric)
                    && text[index + c.len_utf8()..].starts_with(char::is_alphanumeric);
                match c {
                    '<' => escaped += "&lt;",
                    '>' => escaped += "&gt;",
                    '&' => escaped += "&amp;",
                    '_' if in_word => escaped.push(c),
                    '\\' | '|' | '[' | ']' | '*' | '_' | '`' | '~' => escaped.extend(['\\', c]),
                    _ => escaped.push(c),
                }
            }
            escaped
        }
        _ => text,
    }
}
