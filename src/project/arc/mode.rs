//! What a build says of a file, and how compiler flags change that.

use std::path::Path;

pub const NO_ARC_FLAG: &str = "-fno-objc-arc";

/// Where builds disagree the later variant wins: a file that is built both ways has to be right under ARC too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    Manual,
    /// Manual counting in which `__weak` compiles.
    ManualWithWeak,
    Unknown,
    Arc,
}

impl Mode {
    /// The mode after the compiler's `flags`, of which the last wins.
    pub fn new<'a>(mut arc: Option<bool>, mut weak: bool, flags: impl IntoIterator<Item = &'a str>) -> Self {
        for flag in flags {
            match flag.trim_matches(['"', '\'']) {
                "-fobjc-arc" => arc = Some(true),
                NO_ARC_FLAG => arc = Some(false),
                "-fobjc-weak" => weak = true,
                "-fno-objc-weak" => weak = false,
                _ => {}
            }
        }
        match arc {
            Some(true) => Self::Arc,
            Some(false) if weak => Self::ManualWithWeak,
            Some(false) => Self::Manual,
            None => Self::Unknown,
        }
    }

    pub fn is_manual(self) -> bool {
        self < Self::Unknown
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    ObjectiveC,
    ObjectiveCpp,
}

impl Language {
    /// A header has none: it is compiled in the mode of whatever imports it.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "m" => Some(Self::ObjectiveC),
            "mm" => Some(Self::ObjectiveCpp),
            _ => None,
        }
    }
}

/// A mode for each language, since C++ has flags of its own.
#[derive(Clone, Copy)]
pub struct Modes([Mode; 2]);

impl Modes {
    pub fn by_language(mode: impl Fn(Language) -> Mode) -> Self {
        Self([Language::ObjectiveC, Language::ObjectiveCpp].map(mode))
    }

    pub fn of(self, language: Language) -> Mode {
        self.0[language as usize]
    }
}

impl From<Mode> for Modes {
    fn from(mode: Mode) -> Self {
        Self([mode; 2])
    }
}
