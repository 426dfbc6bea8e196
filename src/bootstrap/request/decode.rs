//! Decodes JSON by Go's rules, which AgentBaker's clients rely on and serde's derive cannot follow.
//!
//! A field's name matches in any letter case. Each value is merged into what was decoded before, so
//! a repeated object adds to the first. A null clears an option, a list or a map, and leaves any
//! other value as it is.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

#[derive(Clone, Copy)]
pub enum UnknownFields {
    Ignore,
    Refuse,
}

#[derive(Clone, Copy)]
pub enum Scalar<'a> {
    Bool(bool),
    Whole(i64),
    Fraction(f64),
    Text(&'a str),
}

/// A type that a JSON value can be merged into. `scalar`, `list` and `object` return whether the
/// type accepts that kind of value.
pub trait Decode: Default {
    /// What the type accepts, in words that complete "must be".
    const EXPECTS: &'static str;

    fn null(&mut self) {}

    fn scalar(&mut self, _: Scalar) -> bool {
        false
    }

    fn list<'de, A: SeqAccess<'de>>(&mut self, _: A, _: UnknownFields) -> Result<bool, A::Error> {
        Ok(false)
    }

    fn object<'de, A: MapAccess<'de>>(&mut self, _: A, _: UnknownFields) -> Result<bool, A::Error> {
        Ok(false)
    }
}

/// Merges a JSON value into a target. Its errors read `.path.to.field: detail`, and never quote a
/// value, which could be a secret.
pub struct MergeInto<'a, T>(pub &'a mut T, pub UnknownFields);

impl<'de, T: Decode> DeserializeSeed<'de> for MergeInto<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

fn check_type<T: Decode, E: Error>(is_accepted: bool) -> Result<(), E> {
    if is_accepted { Ok(()) } else { Err(E::custom(format_args!(": must be {}", T::EXPECTS))) }
}

impl<'de, T: Decode> Visitor<'de> for MergeInto<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(T::EXPECTS)
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.0.null();
        Ok(())
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        check_type::<T, E>(self.0.scalar(Scalar::Bool(value)))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<(), E> {
        check_type::<T, E>(self.0.scalar(Scalar::Whole(value)))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<(), E> {
        check_type::<T, E>(
            self.0.scalar(value.try_into().map_or(Scalar::Fraction(value as f64), Scalar::Whole)),
        )
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<(), E> {
        check_type::<T, E>(self.0.scalar(Scalar::Fraction(value)))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        check_type::<T, E>(self.0.scalar(Scalar::Text(text)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<(), A::Error> {
        check_type::<T, _>(self.0.list(items, self.1)?)
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<(), A::Error> {
        check_type::<T, _>(self.0.object(members, self.1)?)
    }
}

/// Merges the next member's value into `target`.
pub fn member<'de, A: MapAccess<'de>>(
    members: &mut A,
    name: &str,
    target: &mut impl Decode,
    unknown: UnknownFields,
) -> Result<(), A::Error> {
    members.next_value_seed(MergeInto(target, unknown)).map_err(|error| within(name, error))
}

/// Adds `name` to the front of the path in an error about a field. A syntax error stays as it is.
fn within<E: Error>(name: &str, error: E) -> E {
    let is_about_a_field = error.to_string().starts_with(['.', ':']);
    if is_about_a_field { E::custom(format_args!(".{name}{error}")) } else { error }
}

/// Skips to the next member whose key is one of `names`, and returns that name. An exact match wins
/// over one in another letter case.
pub fn next_field<'de, A: MapAccess<'de>>(
    members: &mut A,
    names: &'static [&'static str],
    unknown: UnknownFields,
) -> Result<Option<&'static str>, A::Error> {
    while let Some(known) = members.next_key_seed(Key(names, unknown))? {
        if known.is_some() {
            return Ok(known);
        }
        members.next_value::<IgnoredAny>()?;
    }
    Ok(None)
}

struct Key(&'static [&'static str], UnknownFields);

impl<'de> DeserializeSeed<'de> for Key {
    type Value = Option<&'static str>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key {
    type Value = Option<&'static str>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a field's name")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<Self::Value, E> {
        let by_any_case = || self.0.iter().find(|name| name.eq_ignore_ascii_case(key));
        match (self.0.iter().find(|name| **name == key).or_else(by_any_case), self.1) {
            (None, UnknownFields::Refuse) => {
                Err(E::custom(format_args!(".{key}: {}", crate::input::unknown_field(key, self.0))))
            }
            (name, _) => Ok(name.copied()),
        }
    }
}

macro_rules! scalars {
    ($($type:ty, $expects:literal, |$scalar:ident| { $($pattern:pat => $value:expr),+ };)+) => {$(
        impl Decode for $type {
            const EXPECTS: &'static str = $expects;

            fn scalar(&mut self, $scalar: Scalar) -> bool {
                let value = match $scalar {
                    $($pattern => $value,)+
                    _ => None,
                };
                value.map(|value| *self = value).is_some()
            }
        }
    )+};
}

scalars! {
    bool, "true or false", |scalar| { Scalar::Bool(value) => Some(value) };
    String, "text", |scalar| { Scalar::Text(text) => Some(text.into()) };
    i64, "a whole number of 64 bits", |scalar| { Scalar::Whole(number) => Some(number) };
    i32, "a whole number of 32 bits", |scalar| { Scalar::Whole(number) => number.try_into().ok() };
    u32, "an unsigned whole number of 32 bits", |scalar| {
        Scalar::Whole(number) => number.try_into().ok()
    };
    f64, "a number", |scalar| {
        Scalar::Whole(number) => Some(number as f64),
        Scalar::Fraction(number) => Some(number)
    };
}

impl<T: Decode> Decode for Option<T> {
    const EXPECTS: &'static str = T::EXPECTS;

    fn null(&mut self) {
        *self = None;
    }

    fn scalar(&mut self, scalar: Scalar) -> bool {
        self.get_or_insert_default().scalar(scalar)
    }

    fn list<'de, A: SeqAccess<'de>>(
        &mut self,
        items: A,
        unknown: UnknownFields,
    ) -> Result<bool, A::Error> {
        self.get_or_insert_default().list(items, unknown)
    }

    fn object<'de, A: MapAccess<'de>>(
        &mut self,
        members: A,
        unknown: UnknownFields,
    ) -> Result<bool, A::Error> {
        self.get_or_insert_default().object(members, unknown)
    }
}

impl<T: Decode> Decode for Vec<T> {
    const EXPECTS: &'static str = "a list";

    fn null(&mut self) {
        self.clear();
    }

    fn list<'de, A: SeqAccess<'de>>(
        &mut self,
        mut items: A,
        unknown: UnknownFields,
    ) -> Result<bool, A::Error> {
        self.clear();
        loop {
            let mut item = T::default();
            let next = items.next_element_seed(MergeInto(&mut item, unknown));
            if next.map_err(|error| within(&self.len().to_string(), error))?.is_none() {
                return Ok(true);
            } else if self.len() == MAX_ENTRIES {
                return Err(too_many());
            }
            self.push(item);
        }
    }
}

impl<T: Decode> Decode for BTreeMap<String, T> {
    const EXPECTS: &'static str = "an object";

    fn null(&mut self) {
        self.clear();
    }

    fn object<'de, A: MapAccess<'de>>(
        &mut self,
        mut members: A,
        unknown: UnknownFields,
    ) -> Result<bool, A::Error> {
        while let Some(key) = members.next_key::<String>()? {
            let mut value = T::default();
            member(&mut members, &key, &mut value, unknown)?;
            self.insert(key, value);
            if self.len() > MAX_ENTRIES {
                return Err(too_many());
            }
        }
        Ok(true)
    }
}

/// The limit on a list or a map. An empty object takes three bytes of a request and far more in
/// memory, and these routes may be open to anyone.
const MAX_ENTRIES: usize = 1000;

fn too_many<E: Error>() -> E {
    E::custom(format_args!(": is limited to {MAX_ENTRIES} entries"))
}

/// Declares structs that decode by Go's rules. Each field is written `name: Type = "jsonName"`.
///
/// A line `.. Type = "a" "b"` lists JSON fields that have no effect on a Linux node. They are not
/// kept, but their type is checked, because AgentBaker refuses a wrong type in any field.
macro_rules! go_structs {
    ($(
        $(#[$attribute:meta])* $name:ident {
            $($field:ident: $type:ty = $key:literal,)*
            $(.. $unused:ty = $($unused_key:literal)+,)*
        }
    )+) => {$(
        $(#[$attribute])*
        #[derive(Default)]
        pub struct $name {
            $(pub $field: $type,)*
        }

        impl $crate::bootstrap::request::decode::Decode for $name {
            const EXPECTS: &'static str = "an object";

            fn object<'de, A: serde::de::MapAccess<'de>>(
                &mut self,
                mut members: A,
                unknown: $crate::bootstrap::request::decode::UnknownFields,
            ) -> Result<bool, A::Error> {
                use $crate::bootstrap::request::decode::{member, next_field};
                const NAMES: &[&str] = &[$($key,)* $($($unused_key,)+)*];
                while let Some(name) = next_field(&mut members, NAMES, unknown)? {
                    match name {
                        $($key => member(&mut members, name, &mut self.$field, unknown)?,)*
                        $($($unused_key)|+ => {
                            member(&mut members, name, &mut <$unused>::default(), unknown)?
                        })*
                        _ => unreachable!("next_field returns only the names that it is given"),
                    }
                }
                Ok(true)
            }
        }
    )+};
}

pub(super) use go_structs;
