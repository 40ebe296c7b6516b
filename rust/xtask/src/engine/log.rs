//! Reads the verdicts from a test file's output.

use crate::godot;

#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    pub skipped: usize,
    pub failed: Vec<String>,
}

/// Returns the counts, and a report of the failures to print.
///
/// The runner judges what is logged between its `@@` marks. Any error outside them fails the file.
pub fn read(name: &str, methods: &[String], log: &str) -> (Tally, String) {
    let (mut tally, mut report) = (Tally::default(), String::new());
    let (mut running, mut stray, mut lines) = (false, false, String::new());
    let mut unfinished = methods.to_vec();
    for line in log.lines() {
        match line
            .strip_prefix("@@ ")
            .and_then(|mark| mark.split_once(' '))
        {
            Some(("begin", _)) => running = true,
            Some((verdict, method)) => {
                if verdict == "pass" && !lines.contains("panicked at") {
                    tally.passed += 1;
                } else {
                    report += &format!("---- {name}::{method}\n{lines}");
                    tally.failed.push(format!("{name}::{method}"));
                }
                unfinished.retain(|other| other != method);
                running = false;
                lines.clear();
            }
            None if running => lines += &format!("{line}\n"),
            None if godot::is_trouble(line) || (stray && line.starts_with(char::is_whitespace)) => {
                stray = true;
                report += &format!("{line}\n");
            }
            None => {}
        }
    }
    if stray {
        tally
            .failed
            .push(format!("{name} (errors outside its tests)"));
    }
    if let Some(first) = unfinished.first() {
        report += &format!("---- {name}::{first} did not finish\n{lines}");
    }
    tally.failed.extend(
        unfinished
            .iter()
            .map(|method| format!("{name}::{method} (did not finish)")),
    );
    (tally, report)
}
