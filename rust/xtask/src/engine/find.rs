//! Finds the tests, and what each test file needs.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::job::Job;
use crate::files;

pub fn jobs(filters: &[String]) -> Result<Vec<Job>> {
    let tests = files::repo("tests");
    let mut jobs = Vec::new();
    for path in files::sources(&tests)? {
        let Some(file) = path
            .strip_suffix(".gd")
            .filter(|file| file.contains("/test_"))
        else {
            continue;
        };
        let source = files::read(&tests.join(&path))?;
        let mut methods = test_methods(&tests.join(&path))?;
        ensure!(!methods.is_empty(), "{path} has no test_* method");
        methods.retain(|method| {
            let name = format!("{file}::{method}");
            filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
        });
        let mut job = Job {
            file: file.to_owned(),
            methods,
            ..Job::default()
        };
        if job.methods.is_empty() {
            continue;
        }
        let mut both_physics = false;
        let needs = source
            .lines()
            .filter_map(|line| line.strip_prefix("# needs:"));
        for need in needs.flat_map(|line| line.split(',')) {
            match need.trim() {
                "editor" => job.editor = true,
                "display" => job.display = true,
                "templates" => job.templates = true,
                "package" => job.package = true,
                "other-extension" => job.other_extension = true,
                "both-physics" => both_physics = true,
                other => {
                    bail!("{path} needs \"{other}\", which docs/contributing.md does not list")
                }
            }
        }
        if both_physics {
            jobs.push(Job {
                jolt: true,
                ..job.clone()
            });
        }
        jobs.push(job);
    }
    Ok(jobs)
}

/// Returns a script's tests, with those of a script that it extends by a relative path.
fn test_methods(script: &Path) -> Result<Vec<String>> {
    let mut methods = Vec::new();
    for line in files::read(script)?.lines() {
        if let Some(base) = line
            .strip_prefix("extends \"")
            .filter(|base| !base.starts_with("res://"))
        {
            methods = test_methods(&script.with_file_name(base.trim_end_matches('"')))?;
        } else if let Some((name, _)) = line
            .strip_prefix("func ")
            .and_then(|rest| rest.split_once('('))
            && name.starts_with("test_")
            && !methods.iter().any(|known| known == name)
        {
            methods.push(name.to_owned());
        }
    }
    Ok(methods)
}
