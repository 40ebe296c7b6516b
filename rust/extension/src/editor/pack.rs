//! Lists the files that an export really wrote.

use std::fs::{self, File};
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use godot::classes::ZipReader;
use godot::global::Error;
use godot::prelude::*;

const MAGIC: u32 = u32::from_le_bytes(*b"GDPC");
const ENCRYPTED_LIST: u32 = 1;

/// Returns the paths in the export at `path`: a pack, an archive, a macOS app, or a program with its pack
/// inside or beside it. Returns `None` if the list is encrypted or in an unknown format.
pub fn list(path: &Path) -> Option<Vec<String>> {
    let in_app = fs::read_dir(path.join("Contents/Resources")).into_iter();
    let in_app = in_app.flatten().flatten().map(|entry| entry.path());
    list_pack(path)
        .or_else(|| list_archive(path))
        .or_else(|| list_pack(&path.with_extension("pck")))
        .or_else(|| in_app.into_iter().find_map(|path| list_pack(&path)))
}

fn list_archive(path: &Path) -> Option<Vec<String>> {
    let is_archive = ["zip", "apk", "aab"].contains(&path.extension()?.to_str()?);
    let mut archive = ZipReader::new_gd();
    if !is_archive || archive.open(path.to_str()?) != Error::OK {
        return None;
    }
    let files = archive.get_files();
    Some(files.as_slice().iter().map(GString::to_string).collect())
}

fn list_pack(path: &Path) -> Option<Vec<String>> {
    let file = &mut BufReader::new(File::open(path).ok()?);
    let mut start = 0;
    if read_u32(file)? != MAGIC {
        // An embedded pack ends the program, with its length and the magic number after it.
        let end = file.seek(SeekFrom::End(-12)).ok()?;
        start = end.checked_sub(read_u64(file)?)?;
        file.seek(SeekFrom::Start(start)).ok()?;
        if read_u32(file)? != MAGIC {
            return None;
        }
    }
    let format = read_u32(file)?;
    let _engine_version: [u8; 12] = read(file)?;
    let (flags, _files_at, list_at) = (read_u32(file)?, read_u64(file)?, read_u64(file)?);
    if format < 3 || flags & ENCRYPTED_LIST != 0 {
        return None;
    }
    file.seek(SeekFrom::Start(start.checked_add(list_at)?))
        .ok()?;
    (0..read_u32(file)?)
        .map(|_| {
            let (length, mut name) = (read_u32(file)?, String::new());
            file.take(length.into()).read_to_string(&mut name).ok()?;
            let _place_size_hash_flags: [u8; 36] = read(file)?;
            Some(name.trim_end_matches('\0').to_owned())
        })
        .collect()
}

fn read<const N: usize>(file: &mut impl Read) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).ok().map(|()| bytes)
}

fn read_u32(file: &mut impl Read) -> Option<u32> {
    read(file).map(u32::from_le_bytes)
}

fn read_u64(file: &mut impl Read) -> Option<u64> {
    read(file).map(u64::from_le_bytes)
}
