//! Defines one row of the field tables, and how to read, compare and write its value in ARM's JSON.

use std::net::Ipv4Addr;

use ipnet::Ipv4Net;
use serde_json::{Value, json};

use super::effects::{Effect, Transition};
use crate::azure::resource::{items, text};
use crate::input::Path;

/// Why a fixed field of the cluster cannot change. A fixed field of a pool is never refused: a
/// change to it replaces the pool.
pub const CANNOT_CHANGE: &str = "Azure cannot change this on an existing cluster; keep the present \
    value, or create another cluster";

/// Whether and how a field can change once its cluster or pool exists.
#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    Mutable,
    /// Azure cannot change the field in place.
    Fixed,
    /// Once the field differs from its unset value, it cannot go back.
    OneWay,
    /// Azure changes the field in place, by replacing every node. So it changes only when a request
    /// names it, and only with `allowReplace`.
    Migration,
}

/// How a field's value in ARM's JSON relates to its value in the spec.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// The values are the same, apart from letter case and the order of a list.
    Plain,
    /// The values are the same, including letter case.
    Exact,
    /// These are Azure's spellings of the spec's words. Any other word is left out of a write.
    Words(&'static [&'static str]),
    /// The spec has a boolean. Azure spells false as the first word, and true as the second.
    Switch([&'static str; 2]),
    /// The spec has a boolean, and Azure has its opposite.
    Negated,
    /// The spec has a boolean or a number, and Azure has it as text.
    Text,
    /// Azure's list can also hold service tags, which a spec cannot. A write keeps them.
    Ranges,
    SshKeys,
    Identity,
    /// Azure keeps the value on each pool that has no subnet of its own.
    SubnetOfPools,
    // Each tag, label and taint is managed by itself, so that those added by other people survive.
    Tags,
    Labels,
    Taints,
}

/// A row of a field table: one field of the spec, and its place in ARM's JSON.
pub struct Field {
    /// The field's dotted path in the spec, below `aks` or below a pool.
    pub name: &'static str,
    /// The field's dotted path in ARM's JSON.
    pub arm: &'static str,
    pub rule: Rule,
    /// Whether a `PUT` that leaves the field out keeps its stored value.
    pub is_kept: bool,
    /// Works out what a change does to the cluster, if `rule` allows the change.
    effect: fn(&Transition) -> Effect,
    form: Form,
    /// The value, as JSON, that Azure means when it leaves the field out. See [`Self::unset`].
    unset: Option<&'static str>,
}

/// Starts a row. Unless its methods say otherwise, the field can change, a change is harmless, and
/// Azure has the value in the same form as the spec.
pub(super) const fn field(name: &'static str, arm: &'static str) -> Field {
    Field {
        name,
        arm,
        rule: Rule::Mutable,
        is_kept: false,
        effect: |_| Effect::Harmless,
        form: Form::Plain,
        unset: None,
    }
}

impl Field {
    pub(super) const fn form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    pub(super) const fn words(self, words: &'static [&'static str]) -> Self {
        self.form(Form::Words(words))
    }

    pub(super) const fn fixed(self) -> Self {
        Self { rule: Rule::Fixed, ..self.kept() }
    }

    pub(super) const fn migration(self, effect: fn(&Transition) -> Effect) -> Self {
        Self { rule: Rule::Migration, effect, ..self.kept() }
    }

    pub(super) const fn effect(self, effect: fn(&Transition) -> Effect) -> Self {
        Self { effect, ..self }
    }

    pub(super) const fn kept(self) -> Self {
        Self { is_kept: true, ..self }
    }

    pub(super) const fn one_way(self) -> Self {
        Self { rule: Rule::OneWay, ..self }
    }

    /// Sets the field's unset value, as JSON. Azure means this value when it leaves the field out,
    /// and the field returns to it when it is removed from a spec. A field with no unset value is
    /// left as it is when it is removed.
    pub(super) const fn unset(self, json: &'static str) -> Self {
        Self { unset: Some(json), ..self }
    }

    /// Whether a path in the ARM body is at, above or below this field. ARM ignores letter case.
    pub fn overlaps(&self, arm_path: &Path) -> bool {
        arm_paths_overlap(self.arm, arm_path)
    }

    /// Returns the field's value in ARM's JSON, in Azure's own form.
    pub fn raw<'a>(&self, arm: &'a Value) -> &'a Value {
        self.arm.split('.').fold(arm, member)
    }

    /// Whether the field is a collection, such as tags, each of whose members is managed by itself.
    pub fn has_members(&self) -> bool {
        matches!(self.form, Form::Tags | Form::Labels | Form::Taints)
    }

    /// Returns what `spec` sets in this field: one value, or one for each member of a collection.
    pub fn settings(&'static self, spec: &Value) -> Vec<(Slot, Value)> {
        let member = |name: &str| Slot { field: self, member: Some(name.into()) };
        match self.name.split('.').fold(spec, |value, key| &value[key]) {
            Value::Null => Vec::new(),
            Value::Object(members) => {
                members.iter().map(|(name, value)| (member(name), value.clone())).collect()
            }
            Value::Array(members) if self.has_members() => {
                members.iter().map(|name| (member(text(name)), true.into())).collect()
            }
            value @ (Value::Bool(_) | Value::Number(_) | Value::String(_) | Value::Array(_)) => {
                vec![(self.whole(), value.clone())]
            }
        }
    }

    /// Returns the slot of the field itself, and not of one of its members.
    pub fn whole(&'static self) -> Slot {
        Slot { field: self, member: None }
    }
}

/// A field, or one member of a collection.
#[derive(Clone)]
pub struct Slot {
    pub field: &'static Field,
    member: Option<String>,
}

impl Slot {
    pub fn at(table: &'static [Field], path: &Path) -> Option<Self> {
        table.iter().find_map(|field| {
            match (path.strip(&Path::dotted(field.name))?.keys(), field.has_members()) {
                ([], false) => Some(field.whole()),
                ([member], true) => Some(Self { field, member: Some(member.clone()) }),
                _ => None,
            }
        })
    }

    pub fn path(&self) -> Path {
        let path = Path::dotted(self.field.name);
        self.member.as_ref().map_or(path.clone(), |member| path.child(member))
    }

    /// Returns a key that is equal for two slots if they are the same place in Azure.
    pub fn identity(&self) -> String {
        let place = format!("{}.{}", self.field.arm, self.member.as_deref().unwrap_or_default());
        if self.field.arm.starts_with("tags") {
            place.trim_end_matches('.').to_lowercase()
        } else {
            place
        }
    }

    /// Returns the value that is wanted once the spec no longer names this slot.
    pub fn unset(&self) -> Option<Value> {
        let json = self.field.unset.or(self.member.as_ref().map(|_| "null"))?;
        Some(serde_json::from_str(json).expect("the tables hold valid JSON"))
    }

    /// Returns the effect of changing this slot from `before` to `after`, which are both ARM's
    /// JSON.
    pub fn effect_of_change(&self, before: &Value, after: &Value) -> Effect {
        let (from, to) = (&self.read(before), &self.read(after));
        match self.field.rule {
            Rule::Fixed => Effect::Impossible(CANNOT_CHANGE),
            Rule::OneWay if self.unset().as_ref() == Some(to) => Effect::Impossible(
                "Azure cannot undo this on an existing cluster; keep the present value, or create \
                 another cluster",
            ),
            Rule::Mutable | Rule::OneWay | Rule::Migration => {
                let member = self.member.as_deref();
                (self.field.effect)(&Transition { member, from, to, before, after })
            }
        }
    }

    /// Reads the slot's value from ARM's JSON, and converts it to the spec's form.
    pub fn read(&self, arm: &Value) -> Value {
        let raw = self.field.raw(arm);
        let value = match (self.field.form, &self.member) {
            _ if raw.is_null() => Value::Null,
            (Form::Tags, Some(name)) => lookup(raw, &Path::default().child(name)).clone(),
            (Form::Labels, Some(name)) => raw[name].clone(),
            (Form::Taints, Some(taint)) => {
                items(raw).contains(&json!(taint)).then_some(true).into()
            }
            (Form::Words(_), _) => spec_word(text(raw)).into(),
            (Form::Switch([_, on]), _) => text(raw).eq_ignore_ascii_case(on).into(),
            (Form::Negated, _) => json!(raw.as_bool().map(|is_on| !is_on)),
            (Form::Text, _) => text(raw).to_lowercase().parse().unwrap_or_else(|_| raw.clone()),
            (Form::Ranges, _) => {
                items(raw).iter().filter_map(as_range).map(|range| range.to_string()).collect()
            }
            (Form::SshKeys, _) => {
                items(raw).iter().map(|key| text(&key["keyData"]).trim()).collect()
            }
            (Form::Identity, _) => {
                json!(raw["userAssignedIdentities"].as_object().and_then(|ids| ids.keys().next()))
            }
            (Form::SubnetOfPools, _) => subnets(raw).next().cloned().unwrap_or_default(),
            _ => raw.clone(),
        };
        if value.is_null() { self.unset().unwrap_or_default() } else { value }
    }

    /// Whether ARM's JSON has `value`, which is in the spec's form, in this slot.
    pub fn holds(&self, arm: &Value, value: &Value) -> bool {
        if matches!(self.field.form, Form::SubnetOfPools) {
            return subnets(self.field.raw(arm)).any(|subnet| self.same(value, subnet));
        }
        self.same(value, &self.read(arm))
    }

    /// Removes from ARM's JSON the values that a spec manages by naming this slot. Any others in
    /// the same place, such as service tags among address ranges, stay.
    pub fn erase(&self, arm: &mut Value) {
        if self.member.is_some() || matches!(self.field.form, Form::Ranges) {
            self.write(arm, &Value::Null);
        } else {
            store(arm, &Path::dotted(self.field.arm), Value::Null);
        }
    }

    /// Whether two values of this slot, in the spec's form, mean the same to Azure.
    pub fn same(&self, a: &Value, b: &Value) -> bool {
        let form = self.field.form;
        let comparable = |value: &Value| {
            let one = |item: &Value| match (form, item) {
                (_, Value::Number(number)) => format!("{:?}", number.as_f64()),
                (Form::Exact | Form::Tags | Form::Labels, _) => item.to_string(),
                // Ignore the comment at the end of an SSH key.
                (Form::SshKeys, _) => text(item).split_whitespace().take(2).collect(),
                _ => item.to_string().to_lowercase(),
            };
            let mut all: Vec<String> =
                value.as_array().map_or(vec![one(value)], |list| list.iter().map(one).collect());
            all.sort();
            all
        };
        comparable(a) == comparable(b)
    }

    /// Converts `value` from the spec's form, and sets it in ARM's JSON.
    pub fn write(&self, arm: &mut Value, value: &Value) {
        let place = Path::dotted(self.field.arm);
        let raw = match (self.field.form, &self.member) {
            (Form::SubnetOfPools, _) => return,
            (Form::Tags, Some(name)) => return store(arm, &place.child(name), value.clone()),
            (Form::Labels, Some(name)) => {
                let mut labels = lookup(arm, &place).clone();
                json_patch::merge(&mut labels, &json!({name: value}));
                labels
            }
            (Form::Taints, Some(taint)) => {
                let others =
                    items(lookup(arm, &place)).iter().filter(|other| *other != taint).cloned();
                others.chain((!value.is_null()).then(|| json!(taint))).collect()
            }
            (Form::Words(words), _) => {
                json!(words.iter().find(|word| spec_word(word).eq_ignore_ascii_case(text(value))))
            }
            (Form::Switch([off, on]), _) => json!(if *value == true { on } else { off }),
            (Form::Negated, _) => json!(*value != true),
            (Form::Text, _) => value.to_string().into(),
            (Form::Ranges, _) => {
                let others =
                    items(self.field.raw(arm)).iter().filter(|entry| as_range(entry).is_none());
                items(value).iter().chain(others).cloned().collect()
            }
            (Form::SshKeys, _) => items(value).iter().map(|key| json!({"keyData": key})).collect(),
            (Form::Identity, _) => {
                json!({"type": "UserAssigned", "userAssignedIdentities": {text(value): {}}})
            }
            _ => value.clone(),
        };
        store(arm, &place, raw);
    }
}

/// Reads an entry of the API server's authorised list, unless it is a service tag or the like.
fn as_range(entry: &Value) -> Option<Ipv4Net> {
    let entry = text(entry).trim();
    let range = entry.parse().or_else(|_| entry.parse::<Ipv4Addr>().map(Ipv4Net::from));
    range.ok().map(|range| range.trunc())
}

fn subnets(profiles: &Value) -> impl Iterator<Item = &Value> {
    items(profiles).iter().map(|profile| &profile["vnetSubnetID"]).filter(|id| !id.is_null())
}

/// Converts Azure's spelling to the spec's. `NodeImage` and `node-image` both become `nodeImage`.
fn spec_word(azure_word: &str) -> String {
    let mut word = String::new();
    for part in azure_word.split(['-', '+']) {
        let mut letters = part.chars();
        let is_first = word.is_empty();
        word.extend(letters.next().map(|initial| {
            if is_first { initial.to_ascii_lowercase() } else { initial.to_ascii_uppercase() }
        }));
        word.extend(letters);
    }
    word.replace("NAT", "Nat")
}

fn same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// Whether two paths in an ARM body are equal, or one lies within the other. ARM ignores letter
/// case.
pub fn arm_paths_overlap(dotted: &str, path: &Path) -> bool {
    let keys = path.keys().iter().flat_map(|key| key.split_terminator('.'));
    dotted.split('.').zip(keys).all(|(left, right)| same_name(left, right))
}

/// Finds an object's member in any letter case. ARM ignores case in names, and returns some names
/// as they were sent.
pub fn member<'a>(object: &'a Value, key: &str) -> &'a Value {
    let by_any_case = || Some(object.as_object()?.iter().find(|(name, _)| same_name(name, key))?.1);
    object.get(key).or_else(by_any_case).unwrap_or(&Value::Null)
}

/// Finds the value at `path`, matching names in any letter case.
pub fn lookup<'a>(arm: &'a Value, path: &Path) -> &'a Value {
    path.keys().iter().fold(arm, |value, key| member(value, key))
}

/// Sets the value at `path`, matching names in any letter case. Null removes the value.
pub fn store(arm: &mut Value, path: &Path, value: Value) {
    let mut place = arm;
    for (depth, key) in path.keys().iter().enumerate() {
        if !place.is_object() {
            *place = json!({});
        }
        let Value::Object(members) = place else { return };
        let key = members.keys().find(|name| same_name(name, key)).unwrap_or(key).clone();
        if value.is_null() && depth + 1 == path.keys().len() {
            members.remove(&key);
            return;
        }
        place = members.entry(key).or_insert(Value::Null);
    }
    *place = value;
}
