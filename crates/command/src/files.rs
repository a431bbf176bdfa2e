//! Writes files whole or not at all, and writes through whatever is no plain file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bouton_front::{Refusal, Result};

use crate::output::Outlet;
use crate::{failure, interrupt};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// Writes a file that appears whole or not at all. A path that cannot be written fails before
/// `write` is called, so long work belongs inside it.
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let fill = |out: &File| {
        let mut out = Outlet { out, path: Some(path), reader_may_leave: true }.buffered();
        write(&mut out).and_then(|()| Ok(out.flush()?))
    };
    let target = match destination(path).map_err(|error| unwritable(path, &error))? {
        Destination::Stream(stream) => return fill(&stream),
        Destination::File(target) => target,
    };
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let draft = builder.prefix(".bouton-").tempfile_in(folder(&target));
    let draft = draft.map_err(|error| unwritable(path, &error))?;
    let draft_path = draft.path().to_owned();
    interrupt::removing(&draft_path, || {
        fill(draft.as_file())?;
        publish(draft, &target).map_err(|it| Refusal::no_answer(unwritable(path, &it).message))
    })
}

/// Better to fail now than after the work. Only a write shows that there is room, and only a new
/// file that its name is allowed.
pub fn check_writable(path: &Path) -> Result<()> {
    let checked = destination(path).and_then(|destination| match destination {
        Destination::Stream(_) => Ok(()),
        Destination::File(target) => {
            interrupt::heed();
            tempfile::tempfile_in(folder(&target))?.write_all(b"\n")?;
            match target.exists() {
                true => File::options().append(true).open(&target).map(drop),
                false => {
                    File::create_new(&target).map(drop).and_then(|()| fs::remove_file(&target))
                }
            }
        }
    });
    checked.map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Refusal {
    Refusal::bad_input(format!("cannot write {}: {}", path.display(), failure::cause(error)))
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

fn publish(draft: tempfile::NamedTempFile, target: &Path) -> io::Result<()> {
    if let Ok(old) = fs::metadata(target) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    // The new name survives a power cut only with its folder. Not every system can sync one.
    drop(File::open(folder(target)).and_then(|folder| folder.sync_all()));
    Ok(())
}

enum Destination {
    /// A device, a pipe, or a file that the shell has opened for us.
    Stream(File),
    /// A file to replace, at the end of any links.
    File(PathBuf),
}

fn destination(path: &Path) -> io::Result<Destination> {
    let existing = fs::metadata(path).ok();
    if let Some(stream) = existing.as_ref().and_then(standard_stream) {
        return Ok(Destination::Stream(stream));
    }
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS {
        let is_descriptor = folder(&target).canonicalize().is_ok_and(|folder| {
            folder == Path::new("/dev/fd")
                || (folder.starts_with("/proc") && folder.ends_with("fd"))
        });
        if is_descriptor || existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return File::options().append(true).open(path).map(Destination::Stream);
        }
        match fs::read_link(&target) {
            Ok(next) => target = folder(&target).join(next),
            Err(_) => return Ok(Destination::File(target)),
        }
    }
    Err(io::ErrorKind::TooManyLinks.into())
}

/// Standard output or error, if it is this file. Opening it anew would write over them.
#[cfg(unix)]
fn standard_stream(file: &fs::Metadata) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    let copies =
        [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    copies.into_iter().flatten().map(File::from).find(|stream| {
        stream.metadata().is_ok_and(|it| (it.dev(), it.ino()) == (file.dev(), file.ino()))
    })
}

#[cfg(not(unix))]
fn standard_stream(_: &fs::Metadata) -> Option<File> {
    None
}
