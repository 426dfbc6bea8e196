//! Observes a cluster, plans its steps, and checks the plan. A job and its dry run both run this
//! code, so they agree.

use serde_json::Value;
use uuid::Uuid;

use super::attachments::{self, Attachments};
use super::differences::{Difference, Kind, differences, of_support_plan};
use super::fields::aks_path;
use super::kubeconfig::authority_fingerprint;
use super::observation::pool;
use super::plan::{self, BeforeCreate, BeforeUpdate};
use super::{Memory, Owner, Step, Wanted, observe, preflight, supporting};
use crate::azure::group::Cleanup;
use crate::azure::resource::operation_on;
use crate::azure::{Catalog, Error, QuotaDemand, Remedy, ResourceId, Session, SupportPlan, kinds};
use crate::calendar::Maintenance;
use crate::input::{Scope, Timestamp};
use crate::jobs::Plan;
use crate::kubernetes::{self, Client};

const POLICY_PROVIDER: &str = "Microsoft.PolicyInsights";

/// A cluster as Fleetyard knows it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub wanted: Wanted<'a>,
    pub memory: &'a Memory,
    pub owner: &'a Owner,
}

/// What a job or a dry run is to do to a cluster.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Create,
    Update {
        scope: &'a Scope,
        allow_replace: bool,
    },
    /// Updates every field, or creates the cluster if it is gone.
    Reconcile {
        allow_replace: bool,
    },
    Power {
        on: bool,
    },
    UpgradeNodeImages,
    RotateCertificates,
    /// Changes nothing. Of the attachments, it reads those in `scope`.
    Observe {
        scope: &'a Scope,
    },
}

impl Goal<'_> {
    /// Returns the fields that the goal is about.
    fn scope(self) -> Scope {
        match self {
            Self::Create | Self::Reconcile { .. } => Scope::everything(),
            Self::Update { scope, .. } | Self::Observe { scope } => scope.clone(),
            Self::Power { .. } | Self::UpgradeNodeImages | Self::RotateCertificates => {
                Scope::default()
            }
        }
    }
}

/// What a plan depends on, apart from the AKS spec and the goal.
#[derive(Clone, Copy)]
pub struct PlanOptions<'a> {
    pub maintenance: Option<&'a Maintenance>,
    pub force_upgrade: bool,
    pub now: Timestamp,
}

pub struct Survey {
    pub plan: Plan<Step>,
    /// The observed cluster, or `None` if Azure has none that this record owns.
    pub cluster: Option<Value>,
    /// The operation that is under way on the cluster, if the plan may depend on its outcome.
    pub busy_with: Option<String>,
    pub quota_demand: Vec<QuotaDemand>,
    pub attachments: attachments::Observation,
}

/// Observes a cluster, and returns a checked plan for `goal`. `api_server` connects to the cluster,
/// and is awaited only if the plan upgrades something.
pub async fn survey(
    azure: Session<'_>,
    subject: Subject<'_>,
    goal: Goal<'_>,
    options: PlanOptions<'_>,
    api_server: impl Future<Output = Result<Client, kubernetes::Error>>,
) -> Result<Survey, Error> {
    let owner = subject.owner;
    let (found, group_exists) =
        observe::read_with_group(azure, &observe::cluster_call(reqwest::Method::GET, owner))
            .await?;
    let attachments = Attachments {
        spec: subject.wanted.spec,
        maintenance: options.maintenance,
        memory: subject.memory,
        owner,
        now: options.now,
    };
    let owned = found.as_ref().filter(|cluster| owner.owns(cluster));
    // The cluster has been read already, so waiting here for the request budget is cheaper than
    // starting over.
    let attached = attachments.observe(azure.patiently(), owned, &goal.scope()).await?;
    let surveyor = Surveyor {
        azure,
        subject,
        found: found.as_ref(),
        group_exists,
        attachments,
        attached: &attached,
    };

    let (mut plan, mut quota_demand) = surveyor.plan(goal, azure.catalog()).await?;
    if plan.refusal().is_some() {
        // A check may have failed on an old answer from the cache, so plan again with fresh ones.
        (plan, quota_demand) = surveyor.plan(goal, azure.catalog().fresh()).await?;
    }
    let cluster = found.filter(|cluster| owner.owns(cluster));
    if let Some(cluster) = &cluster {
        let is_forced = plan::force_upgrades(&mut plan, subject, cluster, options);
        plan.checks.extend(plan::check_forcing(&plan, subject, cluster, &goal.scope()));
        preflight::check_workloads(&mut plan, subject, cluster, is_forced, api_server).await;
    }
    let waits = !matches!(goal, Goal::Create | Goal::Observe { .. });
    let busy_with = cluster.as_ref().and_then(operation_on).filter(|_| waits).map(String::from);
    Ok(Survey { plan, cluster, busy_with, quota_demand, attachments: attached })
}

struct Surveyor<'a> {
    azure: Session<'a>,
    subject: Subject<'a>,
    found: Option<&'a Value>,
    group_exists: bool,
    attachments: Attachments<'a>,
    attached: &'a attachments::Observation,
}

impl Surveyor<'_> {
    async fn plan(
        &self,
        goal: Goal<'_>,
        catalog: Catalog<'_>,
    ) -> Result<(Plan<Step>, Vec<QuotaDemand>), Error> {
        let owner = self.subject.owner;
        let cluster = self.found.filter(|cluster| owner.owns(cluster));
        let mut plan = match (goal, cluster) {
            (Goal::Observe { .. }, _) => Plan::default(),
            (Goal::Create | Goal::Reconcile { .. }, None) if self.found.is_some() => {
                plan::refuse("ownership", owner.taken_name_failure())
            }
            (Goal::Create, _) | (Goal::Reconcile { .. }, None) => {
                self.create(cluster, catalog).await?
            }
            (_, None) => plan::refuse("ownership", owner.missing_cluster_failure()),
            (Goal::Update { scope, allow_replace }, Some(cluster)) => {
                self.update(cluster, scope, allow_replace, catalog).await?
            }
            (Goal::Reconcile { allow_replace }, Some(cluster)) => {
                self.update(cluster, &Scope::everything(), allow_replace, catalog).await?
            }
            (Goal::Power { on }, Some(cluster)) => plan::power(owner, cluster, on),
            (Goal::UpgradeNodeImages, Some(cluster)) => self.node_images(cluster).await?,
            (Goal::RotateCertificates, Some(_)) => {
                match authority_fingerprint(self.azure, owner).await {
                    Err(error) if error.remedy() == Remedy::Retry => return Err(error),
                    // A lock refuses the read too, and the check of locks then names it.
                    authority => plan::rotation(owner, authority.ok().flatten()),
                }
            }
        };
        self.register_policy_provider(&mut plan, cluster, catalog).await;
        let is_refused_outright = plan.stages.is_empty() && plan.refusal().is_some();
        if !is_refused_outright && !matches!(goal, Goal::Observe { .. }) {
            let azure = self.azure.patiently();
            let scope = goal.scope();
            self.attachments
                .plan(&mut plan, azure, catalog, cluster, self.attached, &scope)
                .await?;
        }
        let findings = preflight::check(catalog, self.subject, cluster, &plan).await;
        plan.checks.extend(findings.checks);
        Ok((plan, findings.quota_demand))
    }

    async fn create(
        &self,
        cluster: Option<&Value>,
        catalog: Catalog<'_>,
    ) -> Result<Plan<Step>, Error> {
        let spec = self.subject.wanted.spec;
        let workspace = observe::workspace(self.azure, spec).await?;
        let grants =
            if cluster.is_none() { observe::grants(catalog, spec).await } else { Vec::new() };
        Ok(plan::create(
            self.subject,
            &BeforeCreate { group_exists: self.group_exists, cluster, workspace, grants },
        ))
    }

    async fn update(
        &self,
        cluster: &Value,
        scope: &Scope,
        allow_replace: bool,
        catalog: Catalog<'_>,
    ) -> Result<Plan<Step>, Error> {
        let Subject { wanted, memory, owner } = self.subject;
        let spec = wanted.spec;
        let mut differences = differences(wanted, memory, owner, cluster);
        let asked = plan::in_scope(wanted, scope, &differences);
        let is_asked =
            |field| asked.iter().any(|difference| difference.path.overlaps(&aks_path(field)));

        let upgrades = asked.iter().any(|difference| difference.kind == Kind::Version);
        let may_leave_long_term = SupportPlan::of(cluster) == SupportPlan::LongTerm
            && (is_asked("tier") || is_asked("armOverrides"));
        let versions = match upgrades || may_leave_long_term {
            true => Some(catalog.versions(spec.subscription_id, &spec.location).await?),
            false => None,
        };
        let changes_identity = asked
            .iter()
            .any(|found| found.kind == Kind::Setting && found.path.overlaps(&aks_path("identity")));
        let grants = if changes_identity {
            observe::grants(catalog, spec).await
        } else {
            let subnets = subnets_of_new_pools(wanted, &asked);
            observe::grants_on_new_subnets(self.azure, catalog, cluster, subnets).await?
        };
        let monitoring = aks_path("monitoring");
        let has_rule = memory.made.iter().any(|id| supporting::is_monitoring(id, owner));
        let checks_link =
            has_rule && wanted.spec.workspace().is_some() && scope.touches(&monitoring);
        let linked_rule =
            if checks_link { observe::linked_rule(self.azure, owner).await? } else { None };
        // A job may have been interrupted before it linked the cluster to its rule, or after it had
        // pointed the rule at a workspace that the spec no longer names.
        let is_linked = match &linked_rule {
            Some(rule) => observe::sends_to_workspace(self.azure, rule, wanted.spec).await?,
            None => false,
        };
        // A move to another region may have broken off before it removed the old rule.
        let is_rule = |id: &&ResourceId| {
            id.is_a(kinds::COLLECTION_RULE) && supporting::is_monitoring(id, owner)
        };
        let has_old_rule = memory.made.iter().filter(is_rule).count() > 1;
        let sets_up_monitoring =
            is_asked("monitoring") || (checks_link && (!is_linked || has_old_rule));
        let workspace = if sets_up_monitoring {
            observe::workspace(self.azure, wanted.spec).await?
        } else {
            None
        };

        let needs_long_term = versions.as_ref().is_some_and(|region| {
            upgrades && wanted.support_plan_for_upgrade(cluster, region) == SupportPlan::LongTerm
        });
        let mut scope = scope.clone();
        if let Some(lack) = of_support_plan(wanted, cluster)
            && (scope.0.contains(&lack.path) || needs_long_term)
        {
            scope.0.push(lack.path.clone());
            differences.push(lack);
        }
        let before = BeforeUpdate {
            grants,
            cluster,
            differences: &differences,
            versions: versions.as_deref(),
            workspace,
            linked_rule,
        };
        Ok(plan::update(self.subject, &scope, allow_replace, &before))
    }

    /// Plans to register Azure Policy's provider first, if the plan turns that add-on on.
    async fn register_policy_provider(
        &self,
        plan: &mut Plan<Step>,
        cluster: Option<&Value>,
        catalog: Catalog<'_>,
    ) {
        let spec = self.subject.wanted.spec;
        let sets_it = |step: &Step| {
            (*step == Step::CreateCluster && cluster.is_none())
                || matches!(step, Step::UpdateCluster { paths, .. } if paths.touches(&aks_path("azurePolicy")))
        };
        if spec.azure_policy != Some(true) || !plan.intents().any(sets_it) {
            return;
        }
        let provider = catalog.provider(spec.subscription_id, POLICY_PROVIDER).await;
        if provider.is_ok_and(|provider| !observe::is_registered(&provider)) {
            plan::register_provider(plan, spec.subscription_id, POLICY_PROVIDER);
        }
    }

    async fn node_images(&self, cluster: &Value) -> Result<Plan<Step>, Error> {
        let Subject { wanted, owner, .. } = self.subject;
        let mut latest = Vec::new();
        let names = wanted.spec.node_pools.keys().map(|name| name.as_str());
        for name in names.filter(|name| pool(cluster, name).is_some()) {
            // The cluster has been read already, so waiting here for the request budget is cheaper than
            // starting over.
            let image = observe::latest_node_image(self.azure.patiently(), owner, name).await?;
            latest.push((name, image));
        }
        Ok(plan::node_images(owner, cluster, &latest))
    }
}

/// Returns the subnets that the spec names for the pools that are to be added or replaced.
fn subnets_of_new_pools<'a>(wanted: Wanted<'a>, asked: &[&Difference]) -> Vec<&'a ResourceId> {
    let making = asked
        .iter()
        .filter(|difference| matches!(difference.kind, Kind::MissingPool | Kind::Fixed));
    let pools = making.filter_map(|difference| wanted.pool(&difference.pool()?));
    let named: Vec<_> = pools.flat_map(|pool| pool.references()).filter_map(|(_, id)| id).collect();
    wanted.spec.subnets().into_iter().filter(|subnet| named.contains(subnet)).collect()
}

/// Observes a cluster and plans its deletion. `groups` are the resource groups that it has claimed.
pub async fn survey_delete(
    azure: Session<'_>,
    owner: &Owner,
    memory: &Memory,
    groups: Vec<ResourceId>,
    installation: Uuid,
) -> Result<Plan<Step>, Error> {
    let cluster = match observe::read_cluster(azure, &owner.resource).await {
        // A record whose create failed for lack of access must still be deletable.
        Err(error) if !owner.claimed && error.remedy() != Remedy::Retry => None,
        read => read?,
    };
    if !owner.claimed && cluster.as_ref().is_some_and(|cluster| owner.has_tagged(cluster)) {
        return Ok(Plan::refused("ownership", owner.lost_claim_failure().into()));
    }
    let cluster = cluster.filter(|_| owner.claimed);
    let groups = Cleanup::of(azure, groups, installation).await?;
    Ok(plan::delete(owner, memory, cluster.as_ref(), groups))
}
