//! What a new spec would do to a cluster that exists, and whether the request has confirmed that.

use super::Confirmations;
use super::admit::{Admission, Admitted};
use super::specify::Wanted;
use crate::access::Role;
use crate::aks::amend::{self, Before};
use crate::clusters::order::{StoredOrder, Task};
use crate::clusters::record::Record;
use crate::clusters::spec::Kind;
use crate::clusters::{ClusterSpec, Error};
use crate::input::{Faults, Path, Scope};
use crate::{gitops, self_managed};

impl Admission<'_> {
    /// For a cluster that exists, or is being created.
    pub(super) async fn store_change(
        &mut self,
        mut record: Record,
        wanted: Wanted,
        task: Task,
        scope: Scope,
        confirmations: Confirmations,
        unfinished: &[StoredOrder],
    ) -> Result<Admitted, Error> {
        let mut unconfirmed =
            review_cluster(&mut record, &wanted.spec, &scope, confirmations, unfinished)?;
        let gitops = self.review_gitops(&record, &wanted, &scope, unfinished)?;
        unconfirmed.extend(
            gitops
                .pruned
                .into_iter()
                .filter(|_| !confirmations.confirm_prune)
                .map(Error::PruneUnconfirmed),
        );
        if !self.terms.dry_run && !unconfirmed.is_empty() {
            return Err(unconfirmed.swap_remove(0));
        }

        record.set_spec(self.transaction, wanted.spec, wanted.secrets).await?;
        let mut admitted = Admitted::new(record, task, scope);
        admitted.unconfirmed = unconfirmed;
        let every = Confirmations {
            confirm_remove: true,
            allow_replace: true,
            confirm_prune: true,
            ..confirmations
        };
        admitted.order.confirmations = if self.terms.dry_run { every } else { confirmations };
        admitted.order.removed = gitops.removed;
        Ok(admitted)
    }

    pub(super) fn review_gitops(
        &self,
        record: &Record,
        wanted: &Wanted,
        scope: &Scope,
        unfinished: &[StoredOrder],
    ) -> Result<gitops::amend::Consequences, Error> {
        let in_motion =
            Scope(unfinished.iter().flat_map(|job| job.order.scope.0.clone()).collect());
        let consequences = gitops::amend::review(
            &record.spec.gitops,
            &wanted.spec.gitops,
            &record.gitops,
            scope,
            &wanted.changes_to(record),
            &in_motion,
        )?;
        if consequences.needs_admin {
            self.caller.require_role(Role::Admin)?;
        }
        Ok(consequences)
    }
}

/// Refuses what the cluster's kind cannot do. Returns the confirmations that the request lacks.
fn review_cluster(
    record: &mut Record,
    wanted: &ClusterSpec,
    scope: &Scope,
    confirmations: Confirmations,
    unfinished: &[StoredOrder],
) -> Result<Vec<Error>, Error> {
    let mut unconfirmed = Vec::new();
    match (record.spec.kind(), wanted.kind()) {
        (Kind::Aks(old), Kind::Aks(new)) => {
            record.aks.spec_changed(old, new);
            let in_motion =
                unfinished.iter().any(|job| job.order.scope.touches(&Path::dotted("aks")));
            let before = Before {
                spec: old,
                owner: &record.owner(old),
                cluster: record.observed.as_ref(),
                in_motion,
            };
            let consequences = amend::review(&before, new, &record.aks, scope)?;
            unconfirmed.extend(
                consequences
                    .removed
                    .into_iter()
                    .filter(|_| !confirmations.confirm_remove)
                    .map(Error::RemovalUnconfirmed),
            );
            if !confirmations.allow_replace {
                unconfirmed
                    .extend(consequences.replaced.into_iter().map(Error::ReplacementUnconfirmed));
                unconfirmed
                    .extend(consequences.migrated.into_iter().map(Error::MigrationUnconfirmed));
            }
        }
        (Kind::SelfManaged(old), Kind::SelfManaged(new)) => {
            let removed = self_managed::amend::review(
                old,
                new,
                &record.self_managed,
                &record.shown(),
                scope,
                !unfinished.is_empty(),
            )?;
            unconfirmed.extend(
                removed
                    .into_iter()
                    .filter(|_| !confirmations.confirm_remove)
                    .map(Error::RemovalUnconfirmed),
            );
        }
        (Kind::Kubeconfig(_), Kind::Kubeconfig(_)) | (Kind::Discovered(_), Kind::Discovered(_)) => {
        }
        (Kind::Arc(old), Kind::Arc(new)) if old == new => {}
        (_, Kind::Adopting(_)) => {
            return Err(Faults::one("#/adopt", "this record already has a cluster").into());
        }
        _ => return Err(kind_differs()),
    }
    Ok(unconfirmed)
}

pub(super) fn kind_differs() -> Error {
    Faults::one(
        "#",
        "a record cannot stand for another kind of cluster, or another resource; make a new one",
    )
    .into()
}
