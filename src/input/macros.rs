//! Boilerplate for the commonest kinds of validated value.

/// Declares a string newtype that its own `FromStr` validates.
///
/// `Deserialize` does not validate: it reads stored values, which must open under later rules too.
macro_rules! text_type {
    ($(#[$attribute:meta])* $name:ident) => {
        #[derive(
            Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash,
            serde::Serialize, serde::Deserialize, utoipa::ToSchema, sqlx::Type,
        )]
        #[sqlx(transparent)]
        $(#[$attribute])*
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&self.0)
            }
        }

        impl $crate::input::FromInput for $name {
            fn from_input(node: &$crate::input::Node) -> $crate::input::Read<Self> {
                node.parse()
            }
        }
    };
}

/// Declares an enum of fixed words. Reading one ignores letter case and word separators.
macro_rules! choice {
    (
        $(#[$attribute:meta])* $name:ident {
            $($(#[$variant_attribute:meta])* $variant:ident = $word:tt),+ $(,)?
        }
    ) => {
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord,
            serde::Serialize, serde::Deserialize, utoipa::ToSchema, sqlx::Type,
        )]
        #[sqlx(type_name = "text")]
        $(#[$attribute])*
        pub enum $name {
            $($(#[$variant_attribute])* #[serde(rename = $word)] #[sqlx(rename = $word)] $variant),+
        }

        impl $name {
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let letters = text.trim().replace(['-', '_', ' '], "");
                $(if letters.eq_ignore_ascii_case($word) {
                    return Ok(Self::$variant);
                })+
                let words = [$($word),+].join(", ");
                Err(format!("{} is not one of: {words}", $crate::input::quote(text)))
            }
        }

        impl $crate::input::FromInput for $name {
            fn from_input(node: &$crate::input::Node) -> $crate::input::Read<Self> {
                node.parse()
            }
        }
    };
}

/// Makes a type with parts a plain string in JSON, through its `Display` and `FromStr`.
macro_rules! written_as_text {
    ($name:ident, $description:literal, example = $example:literal) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }

        impl utoipa::ToSchema for $name {}

        impl utoipa::PartialSchema for $name {
            fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
                utoipa::openapi::ObjectBuilder::new()
                    .schema_type(utoipa::openapi::Type::String)
                    .description(Some($description))
                    .examples([$example])
                    .into()
            }
        }
    };
}

pub(crate) use {choice, text_type, written_as_text};
