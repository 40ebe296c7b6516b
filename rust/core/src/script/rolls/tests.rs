use std::rc::Rc;

use super::{Class, Origin, Outline, Program, Receiver, Rolls};

/// The first script is the actor's. The second is known to it as `Other`.
fn rolls(sources: &[&str]) -> Rolls {
    let class = |source: &&str| Class {
        // An export reads the outline back from its text.
        outlines: vec![Rc::new(
            Outline::from_text(&Outline::of(source).to_text()).unwrap(),
        )],
        names: (sources.len() > 1)
            .then(|| ("Other".to_owned(), 1))
            .into_iter()
            .collect(),
        is_in_tree: true,
    };
    let classes = sources.iter().map(class).collect();
    Rolls::of(&Program { classes })
}

/// Lists what the first script rolls. A `?` marks what it rolls under a condition.
#[track_caller]
fn check(sources: &[&str], expected: &str) {
    let rolls = rolls(sources);
    let rolled = rolls
        .writes()
        .filter(|(write, origin)| write.writer == 0 && *origin > Origin::Outside);
    let mut names: Vec<String> = rolled
        .map(|(write, origin)| {
            let receiver = match &write.receiver {
                Receiver::Own => String::new(),
                Receiver::Node(name) => format!("${name}."),
                Receiver::Class(_) => "Other.".to_owned(),
                Receiver::Unknown => "*.".to_owned(),
            };
            let doubt = if origin == Origin::Rolled { "" } else { "?" };
            format!("{receiver}{}{doubt}", write.name)
        })
        .collect();
    names.dedup();
    assert_eq!(names.join(" "), expected);
}

#[test]
fn initializers() {
    check(
        &[
            "@export_range(0, 9) var a: int = randi() % 3\nvar b := 4 # randi()\n\
           @onready var c := b * 2\n@onready var d = [\n1,\na]\nvar e := \"randi()\"\n\
           @onready var f := $Sprite\nvar g := Time.get_ticks_usec()",
        ],
        "a d g",
    );
}

#[test]
fn only_start_up_code_counts() {
    check(
        &[
            "func _ready() -> void:\n\tfill(2, randf()); later.call_deferred()\n\tcall_deferred(\"last\")\n\
           \thit.connect(func(): hp -= randi())\n\thit.connect(hurt)\n\
           func fill(x, y := 0.0):\n\ta = x\n\tb = y\nfunc later(): c = list.pick_random()\n\
           func last():\n\tself.d += randi()\nfunc hurt():\n\thp -= randi()",
        ],
        "b c d",
    );
}

#[test]
fn chance_may_decide_whether_a_line_runs() {
    check(
        &[
            "func _ready():\n\tif randf() < 0.5: a = true\n\telse:\n\t\tb = 1\n\tc = 1\n\
           \tmatch randi() % 2:\n\t\t0: d = 1\n\tfor i in randi() % 3:\n\t\te.append(i)\n\
           \tif randi() % 2:\n\t\treturn\n\tf = 1\n\tif flag:\n\t\tg = randi()",
        ],
        "a *.append() b d? e f g?",
    );
}

#[test]
fn writes_to_other_objects() {
    check(
        &[
            "@onready var lid: Node2D = $Box/Lid\nfunc _ready():\n\t%Face.frame = randi() % 2\n\
           \tlid.rotate(randf())\n\tfor c in get_children(): c.set(\"item\", randi())\n\
           \t$Label.text = tr(title)\n\tposition.x += randf()",
        ],
        "$Face.frame *.item lid position $Lid.rotate() *.set() *.x",
    );
}

#[test]
fn chance_may_pick_the_object() {
    check(
        &["func _ready():\n\tchests.pick_random().has_key = true"],
        "chests *.has_key",
    );
    check(
        &[
            "@onready var face = $Face\nfunc _ready():\n\tface.frame = randi()\n\tface.modulate = tint\n\
           \tsize = face.texture.get_size()",
        ],
        "face $Face.frame",
    );
}

#[test]
fn calls_into_other_scripts() {
    let other = "var key := false\nvar run := randi()\nfunc roll():\n\treturn randi()\n\
                 func twice(x):\n\treturn 2 * x\nfunc has_key():\n\treturn key";
    let own = "var a = Other.roll()\nvar b = Other.twice(2)\nvar c = Other.twice(a)\n\
               var d = Other.has_key()\nvar e = Other.key\nvar f = Other.run\nvar g = table.roll()";
    check(&[own, other], "a c f g");
}

#[test]
fn setters_and_getters() {
    check(
        &[
            "var a := 0:\n\tset(value):\n\t\ta = value\n\t\tb = value\nvar c: int: set = put, get = take\n\
           func put(x): d = x\nfunc take(): return a\nfunc _ready():\n\ta = randi()\n\tc = a\n\te = c",
        ],
        "a b c d e",
    );
}

#[test]
fn hooks() {
    let hook =
        |data| format!("var a := randi()\nvar b := 2\nfunc _wsrf_capture():\n\treturn {data}");
    assert_eq!(rolls(&[&hook("b")]).of_hook(0), Origin::Authored);
    let both = rolls(&[&hook("{\"a\": a, b = b}")]);
    assert_eq!(both.of_hook(0), Origin::Rolled);
    assert!(both.is_authored_entry(0, "b") && !both.is_authored_entry(0, "a"));
}

proptest::proptest! {
    #[test]
    fn any_text_can_be_read(source in "(func |var |_ready|a|é|if |for |in |set|[-\n\t :=.,;$%&\"'#@(){}\\[\\]\\\\]){0,60}") {
        rolls(&[&source]);
    }
}
