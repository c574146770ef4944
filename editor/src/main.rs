//! The `kumite` command.

fn main() -> std::process::ExitCode {
    kumite::cli::main()
}
