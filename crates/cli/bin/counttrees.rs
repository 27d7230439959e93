//! The `counttrees` command.

fn main() -> std::process::ExitCode {
    sneath::main::<sneath::tools::counttrees::Counttrees>()
}
