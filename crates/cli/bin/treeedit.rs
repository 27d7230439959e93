//! The `treeedit` command.

fn main() -> std::process::ExitCode {
    sneath::main::<sneath::tools::treeedit::Treeedit>()
}
