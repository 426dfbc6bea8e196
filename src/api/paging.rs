//! Pages through lists by position. A cursor grants no access, because every page is authorised
//! again.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::{IntoParams, ToSchema};

use super::extract::parsed;
use super::problem::Problem;
use crate::input::{Format, parse_document};

const DEFAULT_LIMIT: i64 = 100;
const MAX_LIMIT: i64 = 500;

/// One page of a list.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Page<T> {
    /// The items on this page.
    items: Vec<T>,
    /// Pass this as `cursor` to get the next page. It is null on the last page.
    #[schema(required = true)]
    next_cursor: Option<String>,
}

pub struct Paging<Position> {
    /// Where the previous page ended.
    pub position: Option<Position>,
    limit: i64,
    filters: Value,
}

impl<Position: Serialize + DeserializeOwned> Paging<Position> {
    /// Reads the paging parameters. `filters` must be the same on every page of a list.
    pub fn new(limit: Option<i64>, cursor: Option<&str>, filters: Value) -> Result<Self, Problem> {
        let limit = limit.unwrap_or(DEFAULT_LIMIT);
        if !(1..=MAX_LIMIT).contains(&limit) {
            return Err(Problem::bad_request(
                "InvalidQuery",
                format!("limit must be from 1 to {MAX_LIMIT}"),
            ));
        }
        let position = cursor.map(|cursor| {
            decode(cursor, &filters).ok_or_else(|| {
                Problem::bad_request(
                    "InvalidCursor",
                    "the cursor is not from this list, or the filters have changed",
                )
            })
        });
        Ok(Self { position: position.transpose()?, limit, filters })
    }

    /// Returns one more than the page's size. The extra row tells whether there is a next page.
    pub fn rows_to_fetch(&self) -> i64 {
        self.limit + 1
    }

    pub fn page<T>(&self, mut items: Vec<T>, position_of: impl Fn(&T) -> Position) -> Page<T> {
        let has_more =
            i64::try_from(items.len()) == Ok(self.rows_to_fetch()) && items.pop().is_some();
        let last = items.last().filter(|_| has_more);
        let next_cursor = last.map(|last| {
            URL_SAFE_NO_PAD.encode(json!([position_of(last), self.filters]).to_string())
        });
        Page { items, next_cursor }
    }
}

fn decode<Position: DeserializeOwned>(cursor: &str, filters: &Value) -> Option<Position> {
    let document = parse_document(&URL_SAFE_NO_PAD.decode(cursor).ok()?, Format::Json).ok()?;
    let (position, its_filters): (Position, Value) = serde_json::from_value(document).ok()?;
    (its_filters == *filters).then_some(position)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct PageQuery {
    /// The most items on one page.
    #[serde(default, deserialize_with = "parsed")]
    #[param(minimum = 1, maximum = 500, default = 100)]
    pub limit: Option<i64>,
    /// The `nextCursor` of the previous page.
    #[serde(default, deserialize_with = "parsed")]
    pub cursor: Option<String>,
}

impl PageQuery {
    /// Returns one page of a list that is in memory and sorted by name.
    pub fn of<T>(&self, all: Vec<T>, name_of: impl Fn(&T) -> String) -> Result<Page<T>, Problem> {
        let paging = Paging::<String>::new(self.limit, self.cursor.as_deref(), Value::Null)?;
        let rest = all.into_iter().filter(|item| Some(name_of(item)) > paging.position);
        Ok(paging.page(rest.take(paging.rows_to_fetch() as usize).collect(), &name_of))
    }
}
