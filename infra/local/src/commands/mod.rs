//! The subcommands of `lastro`.

pub mod chat;
pub mod provision;
pub mod serve;

use std::path::PathBuf;

use anyhow::Result;
use app::workspace::{self, Applied, Workspace};
use platform::guard::Guard;
use store::Store;

fn environment(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

async fn apply_files(store: &Store, guard: &Guard, paths: &[PathBuf]) -> Result<Vec<Applied>> {
    let files = paths.iter().map(|path| Workspace::read(path)).collect::<Result<Vec<_>>>()?;
    let applied = workspace::apply(store, guard, &environment, &files).await?;
    for Applied { tenant, changed } in &applied {
        println!("Tenant {tenant}: {}.", if *changed { "applied" } else { "unchanged" });
    }
    Ok(applied)
}
