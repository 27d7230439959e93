//! The `distclust` binary.

fn main() -> std::process::ExitCode {
    sneath::main::<sneath::tools::distclust::Distclust>()
}
