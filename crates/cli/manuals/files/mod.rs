//! What `man/` should hold.

mod pages;

use clap_complete::Shell;
use sneath::{Tool, tools};

/// What the manuals need of a tool.
pub struct Entry {
    pub name: &'static str,
    pub command: clap::Command,
    pub sections: [(&'static str, &'static str); 3],
    pub examples: &'static [(&'static str, &'static str)],
}

impl Entry {
    fn of<T: Tool>() -> Self {
        let (sections, examples) = (T::MANUAL.sections(), T::MANUAL.examples);
        Self { name: T::NAME, command: T::definition(), sections, examples }
    }
}

/// Every tool, in the order of a pipeline.
pub fn entries() -> Vec<Entry> {
    vec![
        Entry::of::<tools::seqdist::Seqdist>(),
        Entry::of::<tools::distconv::Distconv>(),
        Entry::of::<tools::distclust::Distclust>(),
        Entry::of::<tools::ultracheck::Ultracheck>(),
        Entry::of::<tools::nj::Nj>(),
        Entry::of::<tools::upgma::Upgma>(),
        Entry::of::<tools::treesupport::Treesupport>(),
        Entry::of::<tools::seqtree::Seqtree>(),
        Entry::of::<tools::reroot::Reroot>(),
        Entry::of::<tools::treeedit::Treeedit>(),
        Entry::of::<tools::treecompare::Treecompare>(),
        Entry::of::<tools::treedraw::Treedraw>(),
        Entry::of::<tools::counttrees::Counttrees>(),
    ]
}

/// The path below `man/` and the text of every file.
pub fn all() -> Vec<(String, String)> {
    let entries = entries();
    let mut files = vec![("sneath.7".to_owned(), pages::overview(&entries))];
    for entry in &entries {
        let name = entry.name;
        files.extend([
            (format!("{name}.1"), pages::tool(entry)),
            (format!("completions/bash/{name}"), completions(entry, Shell::Bash)),
            (format!("completions/zsh/_{name}"), completions(entry, Shell::Zsh)),
            (format!("completions/fish/{name}.fish"), completions(entry, Shell::Fish)),
        ]);
    }
    files
}

fn completions(entry: &Entry, shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut entry.command.clone(), entry.name, &mut script);
    String::from_utf8(script).expect("scripts are text")
}
