//! Why an actor can't be trusted to be as new after a restore in place.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    /// The node or object that is in doubt, as records name it.
    pub address: String,
    pub kind: DoubtKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DoubtKind {
    Foreign(Foreign),
    Awaits,
    StartedWork,
    LostNodes,
    HandedOn,
    SharedData,
    /// The text says what the node is or has, and follows the node's name in a sentence.
    EngineState(&'static str),
}

/// Code that may keep state where WSRF can't see it.
#[derive(Clone, Debug, PartialEq)]
pub enum Foreign {
    /// A script that is not GDScript. This is the script's own class, such as `CSharpScript`.
    Script(String),
    /// A class of another extension.
    Extension(String),
    /// A class of a custom module or of a later engine.
    UnknownClass(String),
}

/// Writes a clause that can follow "because".
impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.address.trim_start_matches(".:") {
            "." => write!(f, "it ")?,
            address => write!(f, "its {address} ")?,
        }
        match &self.kind {
            DoubtKind::Foreign(code) => write!(f, "{code}, whose state WSRF can't see in full"),
            DoubtKind::Awaits => write!(
                f,
                "has a script that awaits, or makes tweens that are bound to no node"
            ),
            DoubtKind::StartedWork => write!(f, "started a tween or a SceneTreeTimer in _ready"),
            DoubtKind::LostNodes => write!(f, "has lost nodes"),
            DoubtKind::HandedOn => write!(f, "has handed an object on, and needs one of its own"),
            DoubtKind::SharedData => write!(
                f,
                "has changed, and others held that data too as _ready ended"
            ),
            DoubtKind::EngineState(what) => write!(f, "{what}"),
        }
    }
}

impl fmt::Display for Foreign {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Script(class) if class == "CSharpScript" => write!(f, "has a C# script"),
            Self::Script(class) => write!(f, "has a script in another language ({class})"),
            Self::Extension(class) => write!(f, "is of another extension's class ({class})"),
            Self::UnknownClass(class) => {
                write!(f, "is of a class that WSRF doesn't know ({class})")
            }
        }
    }
}

/// What a reset does to a living actor.
#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    /// The actor is restored in place, despite the doubt if there is one.
    InPlace(Option<Doubt>),
    /// The actor is re-created: because of this doubt, or else because its setting says so.
    Recreated(Option<Doubt>),
}

impl Route {
    /// Tells a developer which way the next reset takes, and why.
    pub fn explain(&self) -> String {
        match self {
            Self::InPlace(None) => "A reset restores it in place.".to_owned(),
            Self::InPlace(Some(doubt)) => format!(
                "A reset restores it in place, since it may not be re-created. That can leave something behind, because {doubt}."
            ),
            Self::Recreated(None) => {
                "A reset re-creates it, because its recreate is Always.".to_owned()
            }
            Self::Recreated(Some(doubt)) => format!("A reset re-creates it, because {doubt}."),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_the_node_and_its_code() {
        let explain = |address: &str, code| {
            let (address, kind) = (address.to_owned(), DoubtKind::Foreign(code));
            Route::Recreated(Some(Doubt { address, kind })).explain()
        };
        let csharp = || Foreign::Script("CSharpScript".to_owned());
        for (text, words) in [
            (explain(".", csharp()), "because it has a C# script, whose"),
            (
                explain(".:brain", csharp()),
                "because its brain has a C# script",
            ),
            (
                explain("Rig/Lamp", Foreign::UnknownClass("AreaLight3D".to_owned())),
                "its Rig/Lamp is of a class that WSRF doesn't know (AreaLight3D)",
            ),
        ] {
            assert!(text.contains(words), "{text}");
        }
    }
}
