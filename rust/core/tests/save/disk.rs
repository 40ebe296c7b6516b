//! This disk lives in memory. Any call to it can fail, meet a locked file, or be the process's
//! last.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use wsrf_core::save::{Disk, Source};

pub type Files = BTreeMap<PathBuf, Vec<u8>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// This call fails, as on a full disk.
    Error,
    /// Every call is refused until half a second has been waited.
    Lock,
    /// The process is killed, so this call and all after it have no effect.
    Kill,
}

/// Another program has a file in one of these ways. Nobody can replace or remove it meanwhile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hold {
    Exclusive,
    Readable,
}

#[derive(Clone, Default)]
pub struct TestDisk(Rc<RefCell<State>>);

#[derive(Default)]
struct State {
    files: Files,
    /// These are the files as they were at the folder's last flush.
    flushed: Files,
    calls: usize,
    fault: Option<(usize, Fault)>,
    waited: Duration,
    held: BTreeMap<PathBuf, Hold>,
    ignores_case: bool,
    has_refused_a_flush: bool,
}

impl State {
    /// Returns the name under which the disk has this file.
    fn name(&self, file: &Path) -> PathBuf {
        let folded = |path: &Path| path.to_string_lossy().to_lowercase();
        let mut names = self.files.keys().map(PathBuf::as_path);
        let other = names.find(|name| self.ignores_case && folded(name) == folded(file));
        other.unwrap_or(file).to_owned()
    }
}

impl TestDisk {
    pub fn with(files: Files, fault: Option<(usize, Fault)>) -> Self {
        let flushed = files.clone();
        Self(Rc::new(RefCell::new(State {
            files,
            flushed,
            fault,
            ..State::default()
        })))
    }

    pub fn ignoring_case() -> Self {
        let disk = Self::default();
        disk.0.borrow_mut().ignores_case = true;
        disk
    }

    pub fn hold(&self, name: &str, hold: Hold) {
        self.0.borrow_mut().held.insert(name.into(), hold);
    }

    pub fn release(&self) {
        self.0.borrow_mut().held.clear();
    }

    pub fn waited(&self) -> Duration {
        self.0.borrow().waited
    }

    pub fn files(&self) -> Files {
        self.0.borrow().files.clone()
    }

    /// Returns the folders that a power cut may leave. Of the changes since the last flush, none,
    /// any one, or all may have reached the disk. A disk that refuses to flush promises nothing, so
    /// its power is not cut.
    pub fn after_power_cut(&self) -> Vec<Files> {
        if self.0.borrow().has_refused_a_flush {
            return vec![self.files()];
        }
        let State { files, flushed, .. } = &*self.0.borrow();
        let changed = files
            .iter()
            .filter(|(path, bytes)| flushed.get(*path) != Some(bytes));
        let with_one = changed.map(|(path, bytes)| {
            let mut some = flushed.clone();
            some.insert(path.clone(), bytes.clone());
            some
        });
        with_one.chain([flushed.clone(), files.clone()]).collect()
    }

    pub fn has_refused_a_flush(&self) -> bool {
        self.0.borrow().has_refused_a_flush
    }

    pub fn calls(&self) -> usize {
        self.0.borrow().calls
    }

    pub fn get(&self, name: &str) -> Option<Vec<u8>> {
        self.files().remove(Path::new(name))
    }

    pub fn set(&self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.0.borrow_mut().files.insert(name.into(), bytes.into());
    }

    fn refuse_if_held(&self, file: &Path, holds: &[Hold]) -> io::Result<()> {
        match self.0.borrow().held.get(file) {
            Some(hold) if holds.contains(hold) => Err(ErrorKind::PermissionDenied.into()),
            _ => Ok(()),
        }
    }

    fn call<T>(&self, work: impl FnOnce(&mut State) -> Option<T>) -> io::Result<T> {
        let state = &mut *self.0.borrow_mut();
        let call = state.calls;
        state.calls += 1;
        let is_locked = state.waited < Duration::from_millis(500);
        match state.fault {
            Some((at, Fault::Error)) if call == at => Err(ErrorKind::StorageFull.into()),
            Some((at, Fault::Lock)) if call >= at && is_locked => {
                Err(ErrorKind::PermissionDenied.into())
            }
            Some((at, Fault::Kill)) if call >= at => Err(ErrorKind::Other.into()),
            _ => work(state).ok_or(ErrorKind::NotFound.into()),
        }
    }
}

const ANY_HOLD: &[Hold] = &[Hold::Exclusive, Hold::Readable];

impl Disk for TestDisk {
    type Claim = ();

    fn open(&self, file: &Path) -> io::Result<Box<dyn Source>> {
        self.refuse_if_held(file, &[Hold::Exclusive])?;
        let bytes = self.call(|state| state.files.get(&state.name(file)).cloned())?;
        Ok(Box::new(Cursor::new(bytes)))
    }

    fn written_at(&self, _: &Path) -> io::Result<SystemTime> {
        self.call(|_| Some(UNIX_EPOCH + Duration::from_secs(1)))
    }

    fn list(&self, _: &Path) -> io::Result<Vec<String>> {
        self.call(|state| {
            Some(
                state
                    .files
                    .keys()
                    .map(|path| path.display().to_string())
                    .collect(),
            )
        })
    }

    fn make_folder(&self, _: &Path) -> io::Result<()> {
        self.call(|_| Some(()))
    }

    /// A write counts as two calls, so that a fault can leave half a file.
    fn write(&self, file: &Path, content: &mut dyn Read) -> io::Result<()> {
        self.refuse_if_held(file, ANY_HOLD)?;
        let mut bytes = Vec::new();
        content.read_to_end(&mut bytes)?;
        for end in [bytes.len() / 2, bytes.len()] {
            self.call(|state| {
                state.files.insert(file.into(), bytes[..end].into());
                Some(())
            })?;
        }
        Ok(())
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.refuse_if_held(to, ANY_HOLD)?;
        self.call(|state| {
            let bytes = state.files.remove(from)?;
            state.files.remove(&state.name(to));
            state.files.insert(to.into(), bytes);
            Some(())
        })
    }

    fn flush_folder(&self, _: &Path) -> io::Result<()> {
        self.call(|state| {
            state.flushed = state.files.clone();
            Some(())
        })
        .inspect_err(|error| {
            let is_killed = error.kind() == ErrorKind::Other;
            self.0.borrow_mut().has_refused_a_flush = !is_killed;
        })
    }

    fn remove(&self, file: &Path) -> io::Result<()> {
        self.refuse_if_held(file, ANY_HOLD)?;
        self.call(|state| state.files.remove(&state.name(file)))?;
        Ok(())
    }

    fn remove_unclaimed(&self, file: &Path) -> io::Result<()> {
        self.remove(file)
    }

    fn pause(&self, time: Duration) {
        self.0.borrow_mut().waited += time;
    }
}
