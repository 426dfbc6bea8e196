//! Builds JSON objects that leave out unset fields.
//!
//! The programs on a node follow protobuf's rule: a field with a zero value is the same as an
//! absent one, unless the field is optional. So `false`, `0` and empty values are left out, and an
//! `Option` is written whenever it is `Some`.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;
use serde_json::{Map, Value, json};

pub struct Object(Map<String, Value>);

impl Object {
    /// Returns the JSON text of the object that `fill` builds.
    pub fn document(fill: impl FnOnce(&mut Self)) -> String {
        Value::Object(Self::build(fill)).to_string()
    }

    /// Adds a field, unless its value is unset.
    pub fn put(&mut self, key: &str, value: impl Setting) -> &mut Self {
        if value.is_set() {
            self.0.insert(key.into(), json!(value));
        }
        self
    }

    pub fn put_base64(&mut self, key: &str, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.put(key, STANDARD.encode(bytes))
    }

    /// Adds the object that `fill` builds, unless it is empty.
    pub fn object(&mut self, key: &str, fill: impl FnOnce(&mut Self)) -> &mut Self {
        let members = Self::build(fill);
        if !members.is_empty() {
            self.0.insert(key.into(), members.into());
        }
        self
    }

    /// Adds the object that `fill` builds from `source`, unless there is no source or the object
    /// is empty.
    pub fn object_from<T>(
        &mut self,
        key: &str,
        source: Option<T>,
        fill: impl FnOnce(&mut Self, T),
    ) -> &mut Self {
        match source {
            Some(source) => self.object(key, |object| fill(object, source)),
            None => self,
        }
    }

    pub fn object_even_if_empty(&mut self, key: &str, fill: impl FnOnce(&mut Self)) {
        self.0.insert(key.into(), Self::build(fill).into());
    }

    fn build(fill: impl FnOnce(&mut Self)) -> Map<String, Value> {
        let mut object = Self(Map::new());
        fill(&mut object);
        object.0
    }
}

/// A value that knows whether it must be written.
pub trait Setting: Serialize {
    fn is_set(&self) -> bool;
}

impl Setting for bool {
    fn is_set(&self) -> bool {
        *self
    }
}

impl Setting for i32 {
    fn is_set(&self) -> bool {
        *self != 0
    }
}

impl Setting for str {
    fn is_set(&self) -> bool {
        !self.is_empty()
    }
}

impl Setting for String {
    fn is_set(&self) -> bool {
        !self.is_empty()
    }
}

impl<T: Serialize> Setting for Option<T> {
    fn is_set(&self) -> bool {
        self.is_some()
    }
}

impl<T: Serialize> Setting for Vec<T> {
    fn is_set(&self) -> bool {
        !self.is_empty()
    }
}

impl<K: Serialize, V: Serialize> Setting for BTreeMap<K, V> {
    fn is_set(&self) -> bool {
        !self.is_empty()
    }
}

impl<T: Setting + ?Sized> Setting for &T {
    fn is_set(&self) -> bool {
        T::is_set(self)
    }
}
