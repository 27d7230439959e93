//! Rewrites `man/`: the man pages and shell completions, from the tools' own definitions.

mod files;

use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let man = Path::new(env!("CARGO_MANIFEST_DIR")).join("man");
    for (name, text) in files::all() {
        let path = man.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&man))?;
        fs::write(path, text)?;
    }
    Ok(())
}
