//! What clang and Apple's SDKs say in every build, for any platform. `docs/preprocessor.md` lists it.

use super::condition::Value;
use super::switches::State;

/// `is_cpp` is `None` for a header, which either language may import.
pub fn state(name: &str, is_cpp: Option<bool>) -> State {
    match name {
        "__OBJC__"
        | "__OBJC2__"
        | "__APPLE__"
        | "__MACH__"
        | "__BLOCKS__"
        | "__clang__"
        | "__llvm__"
        | "__STDC__"
        | "TARGET_OS_MAC"
        | "OS_OBJECT_USE_OBJC"
        | "OS_OBJECT_HAVE_OBJC_SUPPORT"
        | "NS_BLOCKS_AVAILABLE" => State::Defined(Value::Exactly(1)),
        "TARGET_OS_WIN32" | "TARGET_OS_WINDOWS" | "TARGET_OS_UNIX" | "TARGET_OS_LINUX" => {
            State::Defined(Value::Exactly(0))
        }
        "__GNUC__" | "__APPLE_CC__" | "__clang_major__" => State::Defined(Value::Nonzero),
        "__has_feature" | "__has_extension" | "__has_attribute" | "__has_builtin" | "__has_include"
        | "__has_warning" => State::Defined(Value::Unknown),
        // Each is 0 or 1, so `#ifndef` gives it no default.
        "TARGET_OS_OSX"
        | "TARGET_OS_IPHONE"
        | "TARGET_OS_IOS"
        | "TARGET_OS_TV"
        | "TARGET_OS_WATCH"
        | "TARGET_OS_VISION"
        | "TARGET_OS_MACCATALYST"
        | "TARGET_OS_SIMULATOR"
        | "TARGET_OS_EMBEDDED"
        | "TARGET_IPHONE_SIMULATOR" => State::Defined(Value::Unknown),
        "__OBJC_GC__" | "_MSC_VER" | "_WIN32" | "_WIN64" | "__linux__" | "__ANDROID__" => State::Undefined,
        "__cplusplus" => match is_cpp {
            Some(true) => State::Defined(Value::Nonzero),
            Some(false) => State::Undefined,
            None => State::Unknown,
        },
        _ => State::Unknown,
    }
}

/// The answer of `__has_feature` and `__has_extension`.
pub fn has_feature(name: &str, arc: bool) -> Option<bool> {
    match name.strip_prefix("objc_") {
        Some("arc" | "arc_weak") => Some(arc),
        Some("array_literals" | "dictionary_literals" | "boxed_expressions" | "subscripting" | "bool") => Some(true),
        Some("instancetype" | "fixed_enum" | "generics" | "kindof" | "class_property") => Some(true),
        Some("default_synthesize_properties" | "nonfragile_abi") => Some(true),
        _ => matches!(name, "blocks" | "nullability" | "assume_nonnull").then_some(true),
    }
}
