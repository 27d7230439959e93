//! The `treesupport` command.

fn main() -> std::process::ExitCode {
    sneath::main::<sneath::tools::treesupport::Treesupport>()
}
