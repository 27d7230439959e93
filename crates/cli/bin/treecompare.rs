//! The `treecompare` command.

fn main() -> std::process::ExitCode {
    sneath::main::<sneath::tools::treecompare::Treecompare>()
}
