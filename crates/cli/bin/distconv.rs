//! The `distconv` binary.

fn main() -> std::process::ExitCode {
    sneath::main::<sneath::tools::distconv::Distconv>()
}
