//! Parses a selector's text form. It accepts and refuses exactly what Kubernetes' API server does,
//! oddities included.

use std::collections::BTreeSet;

use super::{LabelTest, Requirement};
use crate::input::labels::{check_label_key, check_label_value};
use crate::input::quote;

const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];
const SYMBOLS: [char; 7] = ['=', '!', '(', ')', ',', '>', '<'];

pub(super) fn parse(text: &str) -> Result<Vec<Requirement>, String> {
    let mut tokens = Tokens(text);
    let mut requirements = Vec::new();
    while !tokens.peek().is_empty() {
        if !requirements.is_empty() && !tokens.take(",") {
            return Err(tokens.expected("a comma"));
        }
        requirements.push(requirement(&mut tokens)?);
    }
    Ok(requirements)
}

fn requirement(tokens: &mut Tokens) -> Result<Requirement, String> {
    let is_negated = tokens.take("!");
    let key = tokens.word().ok_or_else(|| tokens.expected("a label's key"))?;
    if let Some((key, value)) = key.split_once(':') {
        return Err(format!(
            "a label is matched with =, as in {}",
            quote(&format!("{key}={value}"))
        ));
    }
    check_label_key(key)?;
    let test = if is_negated {
        LabelTest::Absent
    } else if tokens.ends_requirement() {
        LabelTest::Exists
    } else if tokens.take("=") || tokens.take("==") {
        LabelTest::In([one_value(tokens)?].into())
    } else if tokens.take("!=") {
        LabelTest::NotIn([one_value(tokens)?].into())
    } else if tokens.take("in") {
        LabelTest::In(values(tokens)?)
    } else if tokens.take("notin") {
        LabelTest::NotIn(values(tokens)?)
    } else if tokens.take(">") {
        LabelTest::Above(bound(tokens)?)
    } else if tokens.take("<") {
        LabelTest::Below(bound(tokens)?)
    } else {
        return Err(tokens.expected("one of =, !=, in, notin, > and <"));
    };
    Ok(Requirement { key: key.into(), test })
}

fn one_value(tokens: &mut Tokens) -> Result<String, String> {
    if tokens.ends_requirement() {
        return Ok(String::new());
    }
    let value = tokens.word().ok_or_else(|| tokens.expected("a value"))?;
    check_label_value(value).map(|()| value.into())
}

fn bound(tokens: &mut Tokens) -> Result<i64, String> {
    let value = one_value(tokens)?;
    value.parse().map_err(|_| format!("{} is not a whole number", quote(&value)))
}

/// Parses a list such as `(a,b)`. A gap between commas or brackets stands for the empty value.
fn values(tokens: &mut Tokens) -> Result<BTreeSet<String>, String> {
    if !tokens.take("(") {
        return Err(tokens.expected("'('"));
    }
    let mut values = BTreeSet::new();
    let mut commas_in_a_row = 0;
    loop {
        let word = tokens.word();
        // Kubernetes reads consecutive commas in pairs, and refuses a list that ends after a pair.
        if word.is_none() && tokens.peek() == ")" && commas_in_a_row > 0 && commas_in_a_row % 2 == 0
        {
            return Err(tokens.expected("a value"));
        }
        let value = word.unwrap_or_default();
        check_label_value(value)?;
        values.insert(value.into());
        if tokens.take(")") {
            return Ok(values);
        } else if !tokens.take(",") {
            return Err(tokens.expected("a comma or ')'"));
        }
        commas_in_a_row = if word.is_some() { 1 } else { commas_in_a_row + 1 };
    }
}

/// The text that is left to parse.
struct Tokens<'a>(&'a str);

impl<'a> Tokens<'a> {
    /// Returns the next token without taking it, or empty text at the end.
    fn peek(&self) -> &'a str {
        let rest = self.0.trim_start_matches(SPACES);
        let length = if rest.starts_with("==") || rest.starts_with("!=") {
            2
        } else if rest.starts_with(SYMBOLS) {
            1
        } else {
            rest.find(|c| SPACES.contains(&c) || SYMBOLS.contains(&c)).unwrap_or(rest.len())
        };
        &rest[..length]
    }

    fn take(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.0 = &self.0.trim_start_matches(SPACES)[token.len()..];
        }
        is_next
    }

    fn word(&mut self) -> Option<&'a str> {
        let token = self.peek();
        (!token.is_empty() && !token.starts_with(SYMBOLS) && self.take(token)).then_some(token)
    }

    fn ends_requirement(&self) -> bool {
        matches!(self.peek(), "" | ",")
    }

    fn expected(&self, what: &str) -> String {
        match self.peek() {
            "" => format!("the selector ends where it needs {what}"),
            token => format!("the selector has {} where it needs {what}", quote(token)),
        }
    }
}
