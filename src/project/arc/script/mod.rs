//! Reads the literal values in a build script, without running it.
//!
//! A value has the form of JSON, and whatever would have to be computed is null. A call is an object with its
//! `function`, its unlabelled `arguments`, and the labelled ones under their labels.

mod lexer;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

pub use self::lexer::{Bracket, Dialect, Token, tokens};

/// The largest [`weight`] that a variable keeps, since a few lines can double a value without end.
const MAX_WEIGHT: usize = 1 << 22;

pub fn statements<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.split(|token| *token == Token::EndOfStatement)
}

/// The calls of the wanted functions, wherever they stand but inside one another.
pub fn calls(text: &[u8], dialect: Dialect, is_wanted: impl Fn(&str) -> bool) -> anyhow::Result<Vec<Value>> {
    let text = String::from_utf8_lossy(text);
    let tokens = tokens(&text, dialect)?;
    let mut variables = Variables::default();
    variables.run(&tokens, true);

    let (mut calls, mut waiting) = (Vec::new(), vec![&tokens]);
    while let Some(tokens) = waiting.pop() {
        for (index, token) in tokens.iter().enumerate() {
            match (tokens[..index].last(), token) {
                (Some(Token::Word(name)), Token::Group(Bracket::Round, arguments)) if is_wanted(name) => {
                    calls.push(variables.call(name, arguments));
                }
                (_, Token::Group(_, inside)) => waiting.push(inside),
                _ => {}
            }
        }
    }
    Ok(calls)
}

/// The items of a list and of the lists in it, or a lone value.
pub fn items(value: &Value) -> Vec<&Value> {
    value.as_array().map_or_else(|| vec![value], |list| list.iter().flat_map(items).collect())
}

pub fn known_strings(value: &Value) -> Vec<&str> {
    items(value).into_iter().filter_map(Value::as_str).collect()
}

/// None if any item is not known.
pub fn all_strings(value: &Value) -> Option<Vec<&str>> {
    items(value).into_iter().map(Value::as_str).collect()
}

#[derive(Default)]
pub struct Variables(FxHashMap<String, Value>);

impl Variables {
    /// Follows the assignments of Swift or Starlark.
    fn run(&mut self, tokens: &[Token], is_certain: bool) {
        for statement in statements(tokens) {
            match statement {
                [Token::Word("let" | "var"), Token::Word(name), rest @ ..] => {
                    let after_type = rest.iter().position(|token| *token == Token::Mark("=")).unwrap_or(rest.len());
                    self.assign(name, &rest[after_type..], true);
                }
                [Token::Word(name), rest @ ..] => self.assign(name, rest, is_certain),
                _ => {}
            }
            for token in statement {
                if let Token::Group(Bracket::Curly, block) = token {
                    self.run(block, false);
                }
            }
        }
    }

    /// `rest` is what follows the name in its statement. An assignment that may not be run leaves a list of the
    /// possible values and a null.
    pub fn assign(&mut self, name: &str, rest: &[Token], is_certain: bool) {
        let old = self.0.get(name).cloned();
        let values = match rest {
            [Token::Mark("="), value @ ..] if is_certain => vec![self.list(value)],
            [Token::Mark("=" | "+=" | "<<"), value @ ..] => old.into_iter().chain([self.list(value)]).collect(),
            [Token::Mark("."), Token::Word("append" | "push" | "concat" | "extend"), value @ ..] => {
                old.into_iter().chain([self.list(value)]).collect()
            }
            [Token::Mark("-" | "||"), Token::Mark("="), ..] => vec![Value::Null],
            _ => return,
        };
        let maybe = (!is_certain).then(|| Value::Array(vec![Value::Null]));
        let value = sum(values.into_iter().chain(maybe).collect());
        self.0.insert(name.to_owned(), if weight(&value) > MAX_WEIGHT { Value::Null } else { value });
    }

    /// Removes the variables whose names start with `prefix`, and gives them by the rest of their names.
    pub fn remove_all(&mut self, prefix: &str) -> Vec<(String, Value)> {
        let removed = self.0.extract_if(|name, _| name.starts_with(prefix));
        removed.map(|(name, value)| (name[prefix.len()..].to_owned(), value)).collect()
    }

    pub fn restore(&mut self, prefix: &str, removed: Vec<(String, Value)>) {
        self.0.extend(removed.into_iter().map(|(name, value)| (format!("{prefix}{name}"), value)));
    }

    pub fn is_list(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(Value::is_array)
    }

    /// One value, or several with commas and no brackets.
    fn list(&self, tokens: &[Token]) -> Value {
        if tokens.contains(&Token::Mark(",")) { self.array(tokens) } else { self.expression(tokens) }
    }

    fn array(&self, tokens: &[Token]) -> Value {
        between_commas(tokens).map(|item| self.expression(item)).collect()
    }

    fn expression(&self, tokens: &[Token]) -> Value {
        sum(tokens.split(|token| matches!(token, Token::Mark("+" | "<<"))).map(|term| self.term(term)).collect())
    }

    fn term(&self, tokens: &[Token]) -> Value {
        let tokens = match tokens {
            [value @ .., Token::Mark("."), Token::Word("dup" | "freeze" | "flatten" | "to_s")] => value,
            _ => tokens,
        };
        match tokens {
            [Token::Text(text)] => self.interpolate(text).map_or(Value::Null, Value::String),
            [Token::Word(word @ ("true" | "false"))] => Value::Bool(*word == "true"),
            [Token::Group(Bracket::Round, inside)] => self.list(inside),
            [Token::Group(Bracket::Square, inside)] | [Token::Word("Dir"), Token::Group(Bracket::Square, inside)] => {
                self.array(inside)
            }
            [Token::Group(Bracket::Curly, inside)] => Value::Object(self.entries(inside).0),
            [path @ .., Token::Group(Bracket::Round, arguments)] => match dotted_name(path) {
                (name, []) => self.call(name.rsplit('.').next().unwrap_or_default(), arguments),
                _ => Value::Null,
            },
            _ => match dotted_name(tokens) {
                (name, []) => self.0.get(&name).cloned().unwrap_or_default(),
                _ => Value::Null,
            },
        }
    }

    fn call(&self, function: &str, arguments: &[Token]) -> Value {
        let (mut call, unlabelled) = self.entries(arguments);
        call.insert("function".to_owned(), function.into());
        call.insert("arguments".to_owned(), unlabelled.into());
        Value::Object(call)
    }

    /// The values that have a key or a label, and those that have none.
    fn entries(&self, tokens: &[Token]) -> (Map<String, Value>, Vec<Value>) {
        let (mut labelled, mut unlabelled) = (Map::new(), Vec::new());
        for entry in between_commas(tokens) {
            match entry {
                [Token::Word(key) | Token::Text(key), Token::Mark(":" | "=" | "=>"), value @ ..] => {
                    labelled.insert((*key).to_owned(), self.expression(value));
                }
                _ => unlabelled.push(self.expression(entry)),
            }
        }
        (labelled, unlabelled)
    }

    /// Fills in Ruby's `#{name}` and Swift's `\(name)`.
    fn interpolate(&self, text: &str) -> Option<String> {
        let (start, end) = if text.contains("#{") { ("#{", '}') } else { ("\\(", ')') };
        let mut parts = text.split(start);
        let mut filled = parts.next()?.to_owned();
        for part in parts {
            let (name, rest) = part.split_once(end)?;
            filled.extend([self.0.get(name.trim())?.as_str()?, rest]);
        }
        Some(filled)
    }
}

/// The `a.b.c` that the tokens start with, and the rest of them.
pub fn dotted_name<'t, 'a>(tokens: &'t [Token<'a>]) -> (String, &'t [Token<'a>]) {
    let parts = tokens.iter().map_while(|token| match token {
        Token::Word(part) | Token::Mark(part @ ".") => Some(*part),
        _ => None,
    });
    let parts: Vec<&str> = parts.collect();
    (parts.concat(), &tokens[parts.len()..])
}

fn between_commas<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.split(|token| matches!(token, Token::Mark(",") | Token::EndOfStatement)).filter(|item| !item.is_empty())
}

/// Joins strings, or lists.
fn sum(mut terms: Vec<Value>) -> Value {
    if terms.len() == 1 {
        terms.remove(0)
    } else if terms.iter().any(|term| term.is_array() || term.is_object()) {
        terms.into_iter().flat_map(|term| if let Value::Array(list) = term { list } else { vec![term] }).collect()
    } else {
        terms.iter().map(Value::as_str).collect::<Option<String>>().map_or(Value::Null, Value::String)
    }
}

/// Grows with a value's size, and doubles with each level of it.
fn weight(value: &Value) -> usize {
    let of_all = |values: &mut dyn Iterator<Item = &Value>| values.map(weight).fold(1, usize::saturating_add);
    match value {
        Value::String(text) => text.len() + 1,
        Value::Array(list) => of_all(&mut list.iter()).saturating_mul(2),
        Value::Object(entries) => of_all(&mut entries.values()).saturating_mul(2),
        _ => 1,
    }
}
