//! The `treedraw` binary.

fn main() -> std::process::ExitCode {
    sneath::main::<sneath::tools::treedraw::Treedraw>()
}
