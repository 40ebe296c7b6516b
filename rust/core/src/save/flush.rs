//! A flush puts what was written on the disk itself, as far as each file system allows.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

pub fn file(file: &File) -> io::Result<()> {
    first_supported(&[
        &|| file.sync_all(),
        // There, `sync_all` also empties the drive's own cache, which a network volume can't do.
        #[cfg(target_vendor = "apple")]
        &|| Ok(rustix::fs::fsync(file)?),
    ])
}

pub fn folder(folder: &Path) -> io::Result<()> {
    let mut options = File::options();
    options.read(true);
    #[cfg(windows)]
    {
        use std::os::windows::fs::OpenOptionsExt;
        const OPENS_FOLDERS: u32 = 0x0200_0000;
        options.write(true).custom_flags(OPENS_FOLDERS);
    }
    file(&options.open(folder)?)
}

/// Flushes in the first of these ways that the file system has. One that has none can still hold
/// a save. Any other error means that data may be lost, and a second try would only hide that.
fn first_supported(ways: &[&dyn Fn() -> io::Result<()>]) -> io::Result<()> {
    let mut outcomes = ways.iter().map(|flush| flush());
    outcomes
        .find(|outcome| !outcome.as_ref().is_err_and(is_unsupported))
        .unwrap_or(Ok(()))
}

fn is_unsupported(error: &io::Error) -> bool {
    // These codes have no kind: Apple's ENOTTY and ENOTSUP, and Windows' "invalid function" and
    // "not supported".
    let codes: &[i32] = if cfg!(target_vendor = "apple") {
        &[25, 45]
    } else if cfg!(windows) {
        &[1, 50]
    } else {
        &[]
    };
    matches!(
        error.kind(),
        ErrorKind::InvalidInput | ErrorKind::Unsupported
    ) || error
        .raw_os_error()
        .is_some_and(|code| codes.contains(&code))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_flush_that_the_file_system_lacks_gives_way_to_the_next() {
        let works = || Ok(());
        let lacking = || Err(ErrorKind::Unsupported.into());
        let full = || Err(ErrorKind::StorageFull.into());
        assert!(first_supported(&[&works, &full]).is_ok());
        assert!(first_supported(&[&lacking, &works]).is_ok());
        assert!(first_supported(&[&lacking, &lacking]).is_ok());
        assert!(first_supported(&[&lacking, &full]).is_err());
        assert!(first_supported(&[&full, &works]).is_err());
    }
}
