//! Finds the tests, and what each needs.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::job::{Job, Test};
use super::need::{self, Need};
use crate::files;

pub fn jobs(filters: &[String]) -> Result<Vec<Job>> {
    let folder = files::repo("tests");
    let mut jobs = Vec::new();
    for path in files::sources(&folder)? {
        let Some(file) = path
            .strip_suffix(".gd")
            .filter(|file| file.contains("/test_"))
        else {
            continue;
        };
        let mut job = read(&folder.join(&path)).with_context(|| format!("reading {path}"))?;
        ensure!(!job.tests.is_empty(), "{path} has no test_* method");
        job.file = file.to_owned();
        job.tests.retain(|test| {
            let name = format!("{file}::{}", test.method);
            filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
        });
        if job.tests.is_empty() {
            continue;
        }
        if job.needs(Need::BothPhysics) {
            let mut second = job.clone();
            second.needs.push(Need::Jolt);
            jobs.push(second);
        }
        jobs.push(job);
    }
    Ok(jobs)
}

/// Reads a script's needs and tests, with the tests of a script that it extends by a relative path.
fn read(script: &Path) -> Result<Job> {
    let mut job = Job::default();
    let mut current = None;
    for line in files::read(script)?.lines() {
        let needs = need::named_in(line)?;
        if let Some(base) = line
            .strip_prefix("extends \"")
            .filter(|base| !base.starts_with("res://"))
        {
            job.tests = read(&script.with_file_name(base.trim_end_matches('"')))?.tests;
        } else if let Some((name, _)) = line
            .strip_prefix("func ")
            .and_then(|rest| rest.split_once('('))
        {
            current = name.starts_with("test_").then(|| add(&mut job.tests, name));
        } else if line.starts_with('#') {
            job.needs.extend(needs);
        } else if !needs.is_empty() {
            let index = current.context("an indented need belongs inside a test_* method")?;
            job.tests[index].needs.extend(needs);
        }
    }
    Ok(job)
}

/// Returns the index of the new test. One that overrides another takes its place.
fn add(tests: &mut Vec<Test>, method: &str) -> usize {
    let test = Test {
        method: method.to_owned(),
        needs: Vec::new(),
    };
    let index = tests.iter().position(|known| known.method == method);
    let index = index.unwrap_or(tests.len());
    tests.splice(index..tests.len().min(index + 1), [test]);
    index
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_indented_need_is_one_tests_and_is_inherited_with_it() -> Result<()> {
        let folder = files::target("xtask-tests/find");
        let test = |name| format!("func test_{name}():\n\t# needs: debug-library\n");
        let base = format!("# needs: editor\n{}{}", test("a"), test("b"));
        files::write(&folder.join("base.gd"), base)?;
        let own = "extends \"base.gd\"\nfunc test_a():\n\tpass\n# needs: display, package\n";
        files::write(&folder.join("own.gd"), own)?;

        let job = read(&folder.join("own.gd"))?;
        assert_eq!(job.needs, [Need::Display, Need::Package]);
        let tests = job.tests.iter().map(|test| (&*test.method, &*test.needs));
        assert_eq!(
            Vec::from_iter(tests),
            [("test_a", &[][..]), ("test_b", &[Need::DebugLibrary][..])]
        );

        for wrong in ["# needs: luck\n", "func help():\n\t# needs: editor\n"] {
            files::write(&folder.join("own.gd"), wrong)?;
            assert!(read(&folder.join("own.gd")).is_err(), "{wrong}");
        }
        Ok(())
    }
}
