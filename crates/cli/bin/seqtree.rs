//! The `seqtree` binary.

fn main() -> std::process::ExitCode {
    sneath::main::<sneath::tools::seqtree::Seqtree>()
}
