//! The `upgma` binary.

fn main() -> std::process::ExitCode {
    sneath::main::<sneath::tools::upgma::Upgma>()
}
