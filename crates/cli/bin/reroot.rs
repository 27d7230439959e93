//! The `reroot` command.

fn main() -> std::process::ExitCode {
    sneath::main::<sneath::tools::reroot::Reroot>()
}
