//! The `seqdist` binary.

fn main() -> std::process::ExitCode {
    sneath::main::<sneath::tools::seqdist::Seqdist>()
}
