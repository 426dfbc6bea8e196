//! Turns what users send into valid values, or into a list of everything that is wrong with it.
//!
//! [`parse_document`] turns JSON or YAML into a JSON value, and [`read`] builds a type from that
//! value. Each [`Fault`] points to a field, so its message leaves out the field's name, as in "is
//! required".

mod address;
mod document;
mod failure;
mod fault;
mod labels;
mod macros;
mod name;
mod pace;
mod path;
mod preconditions;
mod reader;
mod references;
mod scrubber;
mod secret;
mod secret_file;
mod selector;
mod ssh_key;
mod time;
mod url;
mod version;
mod wording;

pub use self::address::AddressRange;
pub use self::document::{
    Format, SyntaxError, flatten_lists, parse_document, parse_documents, write_yaml,
};
pub use self::failure::Failure;
pub use self::fault::{CREDENTIALS_IN_URL, Fault, Faults, unknown_field};
pub use self::labels::{Labels, is_label_key, is_label_value, label_refused_by_kubelet};
pub(crate) use self::macros::{choice, text_type, written_as_text};
pub use self::name::{Name, is_dns_name};
pub use self::pace::Pace;
pub use self::path::{Path, Scope, merge_patch};
pub use self::preconditions::Preconditions;
pub use self::reader::{Fields, FromInput, Node, Read, Reported, read, read_change};
pub use self::references::{references_in, substitute};
pub use self::scrubber::Scrubber;
pub use self::secret::{Secret, SecretField};
pub use self::secret_file::read_secret_file;
pub use self::selector::{LabelTest, Requirement, Selector};
pub use self::ssh_key::SshPublicKey;
pub use self::time::{Timestamp, format_duration};
pub use self::url::{is_loopback, is_safe_for_secrets, read_service_url};
pub use self::version::KubernetesVersion;
pub use self::wording::{NAMES_SHOWN, abbreviated_list, abbreviated_list_of, nearest, quote};
