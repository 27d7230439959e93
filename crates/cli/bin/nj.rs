//! The `nj` binary.

fn main() -> std::process::ExitCode {
    sneath::main::<sneath::tools::nj::Nj>()
}
