//! The steps that create, change and delete a cluster's resources in Azure.

use async_trait::async_trait;
use reqwest::Method;
use serde_json::{Value, json};

use super::{Context, Error};
use crate::azure::plain::Remove;
use crate::azure::resource::{self, State};
use crate::azure::{
    self, Call, Change, Failure, Precondition, Progress, ResourceId, Verdict, WriteState, kinds,
};
use crate::input::Path;
use crate::nodes::PoolName;
use crate::self_managed::differences::{capacity, overlay, unmet};
use crate::self_managed::{Note, Part};

const MACHINE_DATA: &str = "properties.osProfile.customData";
const POOL_DATA: &str = "properties.virtualMachineProfile.osProfile.customData";

enum Edit<'a> {
    Whole(Value),
    Tags(&'a [String]),
    RemoveInstances { ids: &'a [String], count: u64 },
}

struct PartChange<'a> {
    context: &'a Context<'a>,
    part: &'a Part,
    id: ResourceId,
    edit: Edit<'a>,
}

impl Context<'_> {
    pub(super) async fn write(
        &self,
        part: &Part,
        state: &mut WriteState,
    ) -> Result<Progress, Error> {
        let subject = self.subject;
        let mut body = subject.body(part)?;
        match part {
            Part::Machine => Path::dotted(MACHINE_DATA)
                .set(&mut body, &subject.init_data(self.authority()?)?.into()),
            Part::Pool(name) => {
                let authority = self.authority()?;
                let pool = &subject.spec.node_pools[name];
                let data = subject.join_data(
                    pool,
                    &subject.address_for_nodes()?,
                    &authority.pin(),
                    &authority.join_token(self.journal.job_id()),
                )?;
                Path::dotted(POOL_DATA).set(&mut body, &data.into());
            }
            Part::Identity
            | Part::Members
            | Part::OutboundAddress
            | Part::ApiAddress
            | Part::Gateway
            | Part::NodeRules
            | Part::ControlPlaneRules
            | Part::NetworkRole
            | Part::MachineRole
            | Part::SubnetRole(_)
            | Part::Network
            | Part::Balancer
            | Part::Interface => {}
        }
        Ok(self.change(part, Edit::Whole(body), state).await)
    }

    pub(super) async fn tag(
        &self,
        part: &Part,
        names: &[String],
        state: &mut WriteState,
    ) -> Progress {
        self.change(part, Edit::Tags(names), state).await
    }

    /// Deletes these machines from a pool. Merely lowering the capacity would let Azure choose
    /// which go.
    pub(super) async fn shrink(
        &self,
        pool: &PoolName,
        ids: &[String],
        state: &mut WriteState,
    ) -> Progress {
        let count = self.subject.spec.node_pools[pool].count.into();
        self.change(&Part::Pool(pool.clone()), Edit::RemoveInstances { ids, count }, state).await
    }

    pub(super) async fn remove(&self, id: &ResourceId, state: &mut WriteState) -> Progress {
        let api_version = kinds::api_version(id).expect("only known kinds are removed");
        self.apply(&Remove { id, api_version }, state).await
    }

    async fn change(&self, part: &Part, edit: Edit<'_>, state: &mut WriteState) -> Progress {
        let id = self.subject.locate(part).expect("a role has no body without its identity");
        self.apply(&PartChange { context: self, part, id, edit }, state).await
    }
}

impl PartChange<'_> {
    /// Returns the body to send, or `None` if the resource is already as it should be.
    fn body_for(&self, current: &Value) -> Option<Value> {
        let subject = &self.context.subject;
        match &self.edit {
            Edit::Whole(body) => {
                let is_met = unmet(body, current).is_none() && capacity(current) >= capacity(body);
                let mut merged = current.clone();
                overlay(
                    &mut merged,
                    &json!({"properties": body.get("properties").unwrap_or(&json!({}))}),
                );
                if let Some(count) = capacity(current).max(capacity(body)) {
                    merged["sku"]["capacity"] = count.into();
                }
                (!is_met || State::of(current) == State::Broken).then_some(merged)
            }
            Edit::Tags(names) => {
                let is_met = names
                    .iter()
                    .all(|name| resource::tag(current, name) == subject.wanted_tag(name));
                let is_named = |key: &str| names.iter().any(|name| name.eq_ignore_ascii_case(key));
                // A PATCH replaces all the tags, so the other tags must be sent again.
                let kept = current["tags"]
                    .as_object()
                    .into_iter()
                    .flatten()
                    .filter(|(key, _)| !is_named(key))
                    .map(|(key, value)| (key, value.clone()));
                let set = subject
                    .spec
                    .tags
                    .0
                    .iter()
                    .filter(|(key, _)| is_named(key))
                    .map(|(key, value)| (key, json!(value)));
                (!is_met).then(|| json!({"tags": kept.chain(set).collect::<Value>()}))
            }
            Edit::RemoveInstances { count, .. } if capacity(current) <= Some(*count) => None,
            // A scale-out that failed can leave capacity with no machines behind it.
            Edit::RemoveInstances { ids: [], count } => {
                let mut lowered = current.clone();
                lowered["sku"]["capacity"] = json!(count);
                Some(lowered)
            }
            Edit::RemoveInstances { ids, .. } => Some(json!({"instanceIds": ids})),
        }
    }
}

#[async_trait]
impl Change for PartChange<'_> {
    fn read(&self) -> Call {
        kinds::call(Method::GET, &self.id)
    }

    fn write(&self) -> Call {
        match self.edit {
            Edit::Whole(_) | Edit::RemoveInstances { ids: [], .. } => {
                kinds::call(Method::PUT, &self.id)
            }
            Edit::Tags(_) => kinds::call(Method::PATCH, &self.id),
            Edit::RemoveInstances { .. } => kinds::call(Method::POST, &self.id).below("delete"),
        }
    }

    fn judge(&self, current: Option<&Value>) -> Verdict {
        let current = match (current, &self.edit) {
            (Some(current), _) => current,
            (None, Edit::Whole(body)) => {
                return Verdict::Write(Some(body.clone()), Precondition::None);
            }
            (None, _) => {
                return Verdict::Refuse(Failure::new(
                    "ResourceMissing",
                    format!("{} was deleted while the job ran.", self.id.name()),
                    "Retry the job.",
                ));
            }
        };
        match (self.body_for(current), State::of(current)) {
            (None, State::Busy) => Verdict::Underway,
            (_, State::Busy | State::Deleting) => {
                Verdict::Blocked(format!("Another operation on {} to finish", self.part.title()))
            }
            (None, _) => Verdict::Done,
            (body, _) if matches!(self.edit, Edit::Whole(_)) => {
                Verdict::Write(body, Precondition::unchanged(current))
            }
            (body, _) => Verdict::Write(body, Precondition::None),
        }
    }

    fn activity(&self) -> String {
        format!("Azure is working on {}", self.part.title())
    }

    async fn prepare(&self) -> Result<Option<String>, azure::Error> {
        let Context { records, subject, .. } = *self.context;
        records.claim().await?;
        if subject.spec.tags.0.keys().any(|name| !subject.memory.tags.contains(name)) {
            records.note(Note::Tags(subject.spec.tags.0.keys().cloned().collect())).await?;
        }
        if let (Part::Pool(name), Edit::Whole(_)) = (self.part, &self.edit) {
            records.note(Note::Pool(name.clone(), subject.spec.node_pools[name].clone())).await?;
        }
        Ok(None)
    }

    async fn note_observation(&self, resource: &Value) -> Result<(), azure::Error> {
        // Remove the custom data. It holds the certificate authority's key, and must not be stored
        // even if a write's reply echoes it.
        let mut resource = resource.clone();
        for path in [MACHINE_DATA, POOL_DATA].map(Path::dotted) {
            if !path.find(&resource).is_null() {
                path.set(&mut resource, &Value::Null);
            }
        }
        Ok(self.context.records.record_part(self.part, &resource).await?)
    }
}
