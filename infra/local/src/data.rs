//! The data folder, which one process holds at a time.

use std::{
    fs::{DirBuilder, File, TryLockError},
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

pub const DEFAULT_FOLDER: &str = "lastro-data";

pub struct DataFolder {
    path: PathBuf,
    /// The system releases it when the process ends, however it ends.
    _lock: File,
}

impl DataFolder {
    pub fn open(path: &Path) -> Result<Self> {
        let describe = || format!("opening the data folder {}", path.display());
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(path).with_context(describe)?;
        let lock = File::create(path.join("lock")).with_context(describe)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path: path.into(), _lock: lock }),
            Err(TryLockError::WouldBlock) => {
                bail!(
                    "another lastro process is using {}; stop it, or choose another folder with --data",
                    path.display()
                )
            }
            Err(TryLockError::Error(error)) => Err(error).with_context(describe),
        }
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// The path of a file that only this user can read, created empty if it is missing.
    pub fn private_file(&self, name: &str) -> Result<PathBuf> {
        let path = self.join(name);
        if !path.exists() {
            write_durably(&path, b"")?;
        }
        Ok(path)
    }
}

/// Replaces a file whole or not at all, readable only by this user, and returns once it is on disk.
pub fn write_durably(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        let folder = path.parent().context("the path has no folder")?;
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.persist(path)?.sync_all()?;
        sync_folder_of(path)
    };
    write().with_context(|| format!("writing {}", path.display()))
}

/// Makes a new file's name as durable as its content.
pub fn sync_folder_of(path: &Path) -> Result<()> {
    if cfg!(unix) {
        File::open(path.parent().context("the path has no folder")?)?.sync_all()?;
    }
    Ok(())
}
