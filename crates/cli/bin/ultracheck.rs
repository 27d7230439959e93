//! Tests whether distances are ultrametric or additive.

fn main() -> std::process::ExitCode {
    sneath::main::<sneath::tools::ultracheck::Ultracheck>()
}
