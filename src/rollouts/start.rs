//! Accepts a rollout. Its members are chosen and checked in the transaction that stores it.

use std::collections::HashMap;

use serde_json::{Value, json};
use sqlx::PgConnection;
use uuid::Uuid;

use super::member::Member;
use super::membership::{NO_WAVE, matching};
use super::record::{RUN, Record, columns, enqueue, lock_what_it_sets};
use super::rivals::Rival;
use super::{Error, Outcome, RolloutPlan, RolloutSpec, Rollouts, accepted};
use crate::access::{Caller, Denied, Role, Teams};
use crate::clusters::{self, Clusters, Destruction, FleetChange, Mandate, Terms};
use crate::input::{self, Fault, Faults, FromInput, Path};

impl Rollouts {
    pub async fn start(
        &self,
        caller: &Caller,
        document: &Value,
        confirm_prune: bool,
        terms: &Terms,
    ) -> Result<Outcome, Error> {
        check_rights(caller, document)?;
        let request = json!({"rollout": {"document": document, "confirmPrune": confirm_prune}});
        self.accept_once(caller, request, terms, async |transaction| {
            self.admit(transaction, caller, document, confirm_prune, terms).await
        })
        .await
    }

    async fn admit(
        &self,
        transaction: &mut PgConnection,
        caller: &Caller,
        document: &Value,
        confirm_prune: bool,
        terms: &Terms,
    ) -> Result<Outcome, Error> {
        if !terms.preconditions.allow(None) {
            return Err(clusters::Error::PreconditionFailed.into());
        }
        let mut spec = RolloutSpec::read(document, &caller.teams)?;
        let id = Uuid::now_v7();
        let change = spec.change.take_fleet_change();
        let mandate = Mandate {
            caller: Caller { teams: spec.teams.clone(), ..caller.clone() },
            confirm_prune,
        };
        lock_what_it_sets(transaction, &spec).await?;
        let mut record = self.insert(transaction, id, &spec, &change, &mandate).await?;

        let matches = matching(&mut *transaction, &spec).await?;
        let in_waves: HashMap<_, _> = matches
            .iter()
            .filter(|cluster| cluster.group.is_some())
            .map(|cluster| (cluster.id, &change))
            .collect();
        let mut refusals = Clusters::foresee(&mut *transaction, &mandate, &in_waves).await?;
        if let Some(faults) = fits_nowhere(&refusals, in_waves.len(), &change) {
            return Err(faults.into());
        }
        let unconfirmed = take_unconfirmed(&mut refusals, terms)?;
        if caller.role == Role::Admin && spec.change.is_reversible() {
            let lesser = Mandate {
                caller: Caller { role: Role::Operator, ..mandate.caller.clone() },
                confirm_prune: true,
            };
            let refusals = Clusters::foresee(&mut *transaction, &lesser, &in_waves).await?;
            record.for_admins = check_rights(&lesser.caller, document).is_err()
                || refusals.values().any(|error| matches!(error, clusters::Error::Denied(_)));
        }
        let taking: Vec<_> = in_waves.into_keys().filter(|id| !refusals.contains_key(id)).collect();
        let rivals = Rival::all(&mut *transaction, caller, id, &spec, &taking).await?;
        let members: Vec<_> = matches
            .iter()
            .map(|cluster| {
                let skip_reason = if cluster.group.is_none() {
                    Some(NO_WAVE.into())
                } else {
                    refusals.get(&cluster.id).map(ToString::to_string)
                };
                (cluster, skip_reason)
            })
            .collect();
        Member::enlist(transaction, id, &members).await?;
        if terms.dry_run {
            let mut plan = RolloutPlan::of(transaction, &record, unconfirmed).await?;
            for rival in &rivals {
                let message =
                    format!("It takes clusters over from {}.", rival.described_to(caller));
                plan.plan.warn("RolloutTakenOver", message);
            }
            return Ok(Outcome::Planned(plan.into()));
        }

        for rival in rivals {
            rival.give_way(transaction, caller).await?;
        }
        record.job = enqueue(transaction, caller, id, &spec, RUN).await?;
        record.save(transaction).await?;
        record.audit(transaction, caller, "rollout.start", json!({"spec": spec})).await?;
        accepted(transaction, caller, record.job).await
    }

    async fn insert(
        &self,
        transaction: &mut PgConnection,
        id: Uuid,
        spec: &RolloutSpec,
        change: &FleetChange,
        mandate: &Mandate,
    ) -> Result<Record, Error> {
        let sealed =
            self.clusters.vault.seal(&mut *transaction, id, &json!(change).to_string()).await?;
        let inserted = sqlx::query_as(concat!(
            "INSERT INTO rollouts (id, name, teams, spec, sealed_change, sets, mandate, job)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $1) ON CONFLICT DO NOTHING RETURNING ",
            columns!()
        ))
        .bind(id)
        .bind(&spec.name)
        .bind(&spec.teams)
        .bind(json!(spec))
        .bind(sealed)
        .bind(spec.change.sets())
        .bind(json!(mandate));
        if let Some(record) = inserted.fetch_optional(&mut *transaction).await? {
            return Ok(record);
        }
        let name = spec.name.clone();
        match Record::visible(&mut *transaction, &mandate.caller, &name).await {
            Ok(other) if json!(other.spec) == json!(spec) => {
                let sealed: Value = self.unseal(transaction, other.id, other.sealed_change).await?;
                // A document that was read back from the API has its secrets hidden, and matches too.
                let redacted = spec.change.clone().take_fleet_change();
                let is_same = [sealed, json!(redacted)].contains(&json!(change));
                Err(if is_same { Error::AlreadyStarted(name) } else { Error::NameTaken(name) })
            }
            Ok(_) | Err(Error::NotFound(_)) => Err(Error::NameTaken(name)),
            Err(error) => Err(error),
        }
    }
}

fn check_rights(caller: &Caller, document: &Value) -> Result<(), Denied> {
    if let Ok(teams) = input::read(&document["teams"], Teams::from_input)
        && let Some(team) = caller.teams.first_missing(teams.names())
    {
        return Err(Denied::Team(team.into()));
    }
    let configs = ["gitops", "gitopsPatch"]
        .into_iter()
        .filter_map(|kind| document["change"][kind].as_object())
        .flatten();
    if configs.into_iter().any(|(_, config)| config["locked"] == true) {
        caller.require_role(Role::Admin)
    } else {
        Ok(())
    }
}

/// Returns the change's faults if every cluster refuses it, since the request itself is then wrong.
fn fits_nowhere(
    refusals: &HashMap<Uuid, clusters::Error>,
    clusters: usize,
    change: &FleetChange,
) -> Option<Faults> {
    let invalid = refusals.values().filter_map(|error| {
        if let clusters::Error::Invalid(faults) = error { Some(faults) } else { None }
    });
    let faults =
        invalid.min_by_key(|faults| faults.to_string()).filter(|_| refusals.len() == clusters)?;
    let root = Path::dotted(if matches!(change, FleetChange::Gitops(_)) {
        "change.gitops"
    } else {
        "change.gitopsPatch"
    });
    let rebase = |fault: &Fault| {
        Fault::at(
            &root.join(&fault.path().strip(&Path::dotted("gitops")).unwrap_or_default()),
            &fault.detail,
        )
    };
    Some(Faults(faults.0.iter().map(rebase).collect()))
}

/// Refuses a request that would prune without confirmation. A dry run goes on instead, and gets the
/// destruction back to warn about.
pub(super) fn take_unconfirmed(
    refusals: &mut HashMap<Uuid, clusters::Error>,
    terms: &Terms,
) -> Result<Option<Destruction>, clusters::Error> {
    let unconfirmed =
        refusals.extract_if(|_, error| matches!(error, clusters::Error::Unconfirmed(_)));
    let destructions = unconfirmed.filter_map(|(_, error)| match error {
        clusters::Error::Unconfirmed(destruction) => Some(destruction),
        _ => None,
    });
    match destructions.min() {
        Some(destruction) if !terms.dry_run => Err(clusters::Error::Unconfirmed(destruction)),
        destruction => Ok(destruction),
    }
}
