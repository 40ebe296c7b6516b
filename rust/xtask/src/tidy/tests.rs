use super::{Offence, Rule, check_lock, check_source};

const ACTORS: &str = "rust/extension/src/actors/reset.rs";
const ENGINE: &str = "rust/engine/src/tree.rs";

fn broken(file: &str, source: &str) -> Vec<Rule> {
    let offences = check_source(file, source).unwrap();
    offences.into_iter().map(|offence| offence.rule).collect()
}

fn broken_in_function(body: &str) -> Vec<Rule> {
    broken("rust/core/tests/any.rs", &format!("fn f() {{ {body} }}"))
}

fn layers(user: &str, used: &str) -> Rule {
    let (user, used) = (user.to_owned(), used.to_owned());
    Rule::Layers { user, used }
}

#[test]
fn an_upward_import_fails_at_its_line() {
    let source = "use crate::{\n    codec::encode,\n    pump::{self},\n};";
    let rule = layers("actors", "pump");
    assert_eq!(
        check_source(ACTORS, source).unwrap(),
        [Offence { line: 3, rule }]
    );
}

#[test]
fn an_upward_path_fails_however_it_is_written() {
    for source in [
        "use crate::pump;",
        "use crate::{codec as a, pump as b};",
        "use super::super::pump::*;",
        "use super::{super::pump, order};",
        "mod inner { use super::super::super::pump; }",
        "fn f(_: Vec<crate::pump::Task>) {}",
        "fn f() { crate::pump::wake::<u8>(); }",
        "fn f() { any!(=> crate::pump::wake()); }",
        "macro_rules! wake { () => { $crate::pump::wake() }; }",
    ] {
        let rules = broken(ACTORS, source);
        assert_eq!(rules, [layers("actors", "pump")], "{source}");
    }
    assert_eq!(
        broken("rust/extension/src/actors/mod.rs", "use super::pump;"),
        [layers("actors", "pump")]
    );
}

#[test]
fn the_crates_root_is_no_way_around_the_table() {
    for (source, used) in [
        ("use crate::*;", "*"),
        ("use crate::{self as root};", "self"),
        ("use crate::Extension;", "Extension"),
    ] {
        assert_eq!(broken(ACTORS, source), [layers("actors", used)]);
    }
}

#[test]
fn folders_of_one_row_do_not_use_each_other() {
    assert_eq!(
        broken("rust/extension/src/saving/mod.rs", "use crate::players;"),
        [layers("saving", "players")]
    );
}

#[test]
fn a_folder_must_be_in_the_table() {
    assert_eq!(
        broken("rust/extension/src/misc/mod.rs", ""),
        [Rule::UnknownFolder("misc".to_owned())]
    );
}

#[test]
fn the_core_has_layers_too() {
    let site = "rust/core/src/site/mod.rs";
    assert_eq!(broken(site, "use crate::ops;"), [layers("site", "ops")]);
    assert_eq!(broken("rust/core/src/ops/mod.rs", "use crate::site;"), []);
}

#[test]
fn allowed_imports_pass() {
    let source = "
        //! The pump, crate::pump, calls this.
        use crate::{actors::order, codec, snapshot::{self, Part}};
        use super::{pump, super::project};
        pub(crate) fn f() -> &'static str { \"crate::pump\" }
        pub(super) mod inner { use super::super::pump; }";
    assert_eq!(broken(ACTORS, source), []);
    assert_eq!(broken("rust/extension/src/lib.rs", "use crate::api;"), []);
}

#[test]
fn unsafe_code_stays_in_the_engine_crate() {
    for source in [
        "fn f() { unsafe { g() } }",
        "unsafe fn f() {}",
        "fn f() { any!(unsafe { g() }); }",
    ] {
        for file in [ACTORS, "rust/extension/src/lib.rs", "rust/cell/src/lib.rs"] {
            assert_eq!(broken(file, source), [Rule::Unsafe], "{file}: {source}");
        }
        assert_eq!(broken(ENGINE, source), []);
    }
}

#[test]
fn the_entry_point_and_the_cells_test_may_be_unsafe() {
    for (file, source) in [
        (
            "rust/extension/src/lib.rs",
            "unsafe impl ExtensionLibrary for Extension {}",
        ),
        (
            "rust/cell/src/lib.rs",
            "mod tests { unsafe impl Sync for Shared {} }",
        ),
    ] {
        assert_eq!(broken(file, source), []);
        assert_eq!(broken(ACTORS, source), [Rule::Unsafe]);
    }
}

#[test]
fn private_api_stays_in_the_engine_crate() {
    for source in [
        "use godot::{prelude::*, sys};",
        "use godot::builtin::{inner::InnerArray, Variant};",
        "fn f() { ::godot::sys::interface_fn!(call); }",
    ] {
        assert_eq!(broken(ACTORS, source), [Rule::PrivateApi], "{source}");
        assert_eq!(broken(ENGINE, source), []);
    }
}

#[test]
fn shared_cells_stay_in_their_files() {
    let one = "shared!(fn state() -> State);";
    let two = "shared!(fn state() -> State); wsrf_engine::shared! { fn more() -> More }";
    assert_eq!(broken(ACTORS, one), [Rule::StrayCell]);
    assert_eq!(broken(ENGINE, one), [Rule::StrayCell]);
    assert_eq!(broken(ENGINE, "macro_rules! shared { () => {}; }"), []);
    let state = "rust/extension/src/actors/state.rs";
    assert_eq!(broken(state, one), []);
    assert_eq!(broken(state, two), [Rule::SecondCell]);
    assert_eq!(broken("rust/extension/src/actors/cache.rs", two), []);
}

#[test]
fn an_unused_patch_fails() {
    assert_eq!(check_lock("[[package]]\nname = \"godot\"\n"), []);
    let rule = Rule::UnusedPatch;
    assert_eq!(
        check_lock("[[package]]\r\n[[patch.unused]]\r\n"),
        [Offence { line: 2, rule }]
    );
}

#[test]
fn needless_brackets_fail() {
    for body in [
        "(a.iter()).map(g)",
        "(x.y).z()",
        "(g(x)?).y",
        "(x.y)[0]",
        "assert!((a.iter()).all(g), \"all\");",
        "matches!((x.y).z(), Some(z @ 1..) if z < 3)",
    ] {
        assert_eq!(broken_in_function(body), [Rule::Brackets], "{body}");
    }
}

#[test]
fn needed_brackets_pass() {
    let body = "(a + b).abs(); (*a).b; (0..9).map(g); (a as u8).min(b); (self.call)(a);
        (&a).into(); if (A { b }.c()).d() {}";
    assert_eq!(broken_in_function(body), []);
}

#[test]
fn inspect_and_drop_are_not_for_side_effects() {
    for body in [
        "a.inspect(g);",
        "_ = a.inspect(g);",
        "let _ = a.inspect_err(g);",
        "match a { A => b.inspect(g), B => { None } };",
    ] {
        assert_eq!(broken_in_function(body), [Rule::Inspect], "{body}");
    }
    for body in ["drop(g(a));", "g(|| drop(a.insert(b)))", "mem::drop(g()?)"] {
        assert_eq!(broken_in_function(body), [Rule::Drop], "{body}");
    }
    let body = "drop(a); drop(a.b); let b = a.inspect(g); a.inspect_err(g)?; a.inspect(g)";
    assert_eq!(broken_in_function(body), []);
}
