//! What frameworks and libraries retain, return and release.

use rustc_hash::FxHashMap;

use crate::name::{Name, NameMap};
pub use crate::project::model_file::*;

macro_rules! built_in {
    ($($name:literal),*) => {
        pub const BUILT_IN: &[(&str, &str)] =
            &[$(($name, include_str!(concat!("../../rules/models/", $name, ".toml")))),*];
    };
}

built_in!(
    "collections",
    "foundation",
    "dispatch",
    "uikit",
    "appkit",
    "webkit",
    "avfoundation",
    "core-animation",
    "system",
    "reactiveobjc",
    "libraries"
);

/// Stand-ins for the macros whose source a project may lack.
pub const MACROS: &[u8] = include_bytes!("../../rules/models/macros.h");

/// A selector, and whether it is that of a class method.
pub type MethodKey = (Name, bool);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallId(u32);

#[derive(Debug, Default)]
pub struct Models {
    calls: Vec<CallModel>,
    pub classes: NameMap<KnownClass>,
    by_selector: FxHashMap<MethodKey, CallId>,
    functions: NameMap<CallId>,
}

#[derive(Debug, Default)]
pub struct KnownClass {
    pub superclass: Option<Name>,
    pub properties: Vec<KnownProperty>,
    pub calls: FxHashMap<MethodKey, CallId>,
    pub callbacks: FxHashMap<MethodKey, CallId>,
    pub inert: bool,
    pub collection: bool,
    pub outlet: bool,
    pub long_lived: bool,
    /// It has made-up subclasses, such as `NSMapTable (strong values)`.
    pub has_variants: bool,
}

#[derive(Debug)]
pub struct KnownProperty {
    pub name: Name,
    pub class: Name,
    pub is_strong: bool,
}

impl Models {
    /// The built-in models, after the user's: the first model of a call wins.
    pub fn new(user: &ModelFile) -> Self {
        let mut models = Self::default();
        models.add(user.clone());
        for (name, text) in BUILT_IN {
            models.add(toml::from_str(text).unwrap_or_else(|error| panic!("rules/models/{name}.toml: {error}")));
        }
        models
    }

    fn add(&mut self, file: ModelFile) {
        for model in &file.class {
            for name in &model.names {
                if let Some((real, _)) = name.split_once(" (") {
                    self.classes.entry(Name::from(real)).or_default().has_variants = true;
                }
                let class = self.classes.entry(Name::from(name)).or_default();
                class.superclass = class.superclass.or(model.superclass.as_deref().map(Name::from));
                for (properties, is_strong) in [(&model.owns, true), (&model.refers, false)] {
                    let known = |(name, class): (&String, &String)| KnownProperty {
                        name: Name::from(name),
                        class: Name::from(class),
                        is_strong,
                    };
                    class.properties.extend(properties.iter().map(known));
                }
                class.inert |= model.inert;
                class.collection |= model.collection;
                class.outlet |= model.outlet;
                class.long_lived |= model.long_lived;
            }
        }
        file.call.into_iter().for_each(|model| self.add_call(model, false));
        file.callback.into_iter().for_each(|model| self.add_call(model, true));
    }

    fn add_call(&mut self, model: CallModel, is_callback: bool) {
        let id = CallId(self.calls.len() as u32);
        for function in &model.functions {
            self.functions.entry(Name::from(function)).or_insert(id);
        }
        for selector in &model.selectors {
            let key = (Name::from(selector.trim_start_matches(['+', '-'])), selector.starts_with('+'));
            for class in &model.classes {
                let class = self.classes.entry(Name::from(class)).or_default();
                if is_callback { &mut class.callbacks } else { &mut class.calls }.entry(key).or_insert(id);
            }
            if !is_callback {
                self.by_selector.entry(key).or_insert(id);
            }
        }
        self.calls.push(model);
    }

    pub fn call(&self, id: CallId) -> &CallModel {
        &self.calls[id.0 as usize]
    }

    /// The model of a message whose receiver's class is unknown.
    pub fn for_selector(&self, key: MethodKey) -> Option<&CallModel> {
        self.by_selector.get(&key).map(|&id| self.call(id))
    }

    pub fn for_function(&self, name: Name) -> Option<&CallModel> {
        self.functions.get(&name).map(|&id| self.call(id))
    }

    pub fn is_inert(&self, class: Name) -> bool {
        self.classes.get(&class).is_some_and(|known| known.inert)
    }
}

/// The class that users know, for a made-up one such as `NSMapTable (strong keys)`.
pub fn real_class(name: &str) -> &str {
    name.split_once(" (").map_or(name, |(real, _)| real)
}
