//! Writes JSON objects by protobuf's rule, which the node's readers share: a zero value is left out,
//! unless its field is optional. Every key and value goes through `serde_json`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Base64;

/// Room for a typical node's settings.
const USUAL_SIZE: usize = 8192;

pub struct Object(Vec<u8>);

impl Object {
    pub fn document(fill: impl FnOnce(&mut Self)) -> Vec<u8> {
        let mut document = Self(Vec::with_capacity(USUAL_SIZE));
        document.braces(fill);
        document.0
    }

    pub fn put(&mut self, key: &str, value: impl Setting) -> &mut Self {
        if value.is_set() {
            self.key(key);
            self.serialize(&value);
        }
        self
    }

    pub fn put_base64(&mut self, key: &str, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.put(key, Base64::of(bytes))
    }

    pub fn object(&mut self, key: &str, fill: impl FnOnce(&mut Self)) -> &mut Self {
        let start = self.0.len();
        self.key(key);
        let empty_end = self.0.len() + "{}".len();
        self.braces(fill);
        if self.0.len() == empty_end {
            self.0.truncate(start);
        }
        self
    }

    /// An object made from `source`, if there is one.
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
        self.key(key);
        self.braces(fill);
    }

    fn braces(&mut self, fill: impl FnOnce(&mut Self)) {
        self.0.push(b'{');
        fill(self);
        self.0.push(b'}');
    }

    fn key(&mut self, key: &str) {
        if self.0.last() != Some(&b'{') {
            self.0.push(b',');
        }
        self.serialize(key);
        self.0.push(b':');
    }

    fn serialize(&mut self, value: &(impl Serialize + ?Sized)) {
        serde_json::to_writer(&mut self.0, value).expect("settings are plain JSON");
    }
}

pub trait Setting: Serialize {
    fn is_set(&self) -> bool;
}

macro_rules! set_when {
    ($($(<$($generic:ident),+> for)? [$type:ty] |$value:ident| $condition:expr;)+) => {$(
        impl$(<$($generic: Serialize),+>)? Setting for $type {
            fn is_set(&self) -> bool {
                let $value = self;
                $condition
            }
        }
    )+};
}

set_when! {
    [bool] |switch| *switch;
    [i32] |number| *number != 0;
    [Base64] |encoded| !encoded.as_str().is_empty();
    [str] |text| !text.is_empty();
    [String] |text| !text.is_empty();
    <T> for [Option<T>] |optional| optional.is_some();
    <T> for [Vec<T>] |list| !list.is_empty();
    <K, V> for [BTreeMap<K, V>] |map| !map.is_empty();
}

impl<T: Setting + ?Sized> Setting for &T {
    fn is_set(&self) -> bool {
        T::is_set(self)
    }
}
