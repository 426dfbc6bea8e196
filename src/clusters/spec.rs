use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use uuid::Uuid;

use super::discovered::Discovered;
use super::external::External;
use crate::aks::AksSpec;
use crate::azure::{AKS_CLUSTER, ResourceId};
use crate::gitops::{Backend, Configurations};
use crate::input::{
    self, Faults, FromInput, Labels, Name, Node, Path, Read, Secret, SecretField, Timestamp,
};
use crate::self_managed::SelfManagedSpec;

/// A spec has exactly one of these.
pub(super) const KINDS: [&str; 4] = ["aks", "selfManaged", "external", "adopt"];

/// What is asked of a cluster. It has exactly one of `aks`, `selfManaged`, `external` and `adopt`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClusterSpec {
    /// Unique in the service.
    pub name: Name,
    /// By default the caller's only team, else `default`.
    #[schema(required = false)]
    pub team: Name,
    #[serde(default)]
    pub labels: Labels,
    /// While true, the cluster cannot be deleted.
    #[serde(default)]
    pub deletion_protection: bool,
    /// When to delete it. It can be moved or removed until then, and cannot go with `deletionProtection`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aks: Option<AksSpec>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub self_managed: Option<SelfManagedSpec>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external: Option<External>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adopt: Option<Adoption>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(read_only)]
    pub discovered: Option<Discovered>,
    /// A request sets the configurations that it names, and leaves others alone.
    #[serde(default, skip_serializing_if = "Configurations::is_empty")]
    pub gitops: Configurations,
}

/// Take over an existing AKS cluster, with no write to Azure. The job replaces this with `aks`, and
/// turns `deletionProtection` on unless the request names it. Admins only.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Adoption {
    /// The AKS cluster's id in Azure.
    pub resource_id: ResourceId,
}

#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    Aks(&'a AksSpec),
    SelfManaged(&'a SelfManagedSpec),
    Adopting(&'a ResourceId),
    Kubeconfig(&'a Secret),
    Arc(&'a ResourceId),
    Discovered(&'a Discovered),
}

impl ClusterSpec {
    /// `covered` says whether the operator has given Fleetyard a way in to a subscription.
    pub fn read(
        document: &Value,
        default_team: &Name,
        covered: impl Fn(Uuid) -> bool,
    ) -> Result<Self, Faults> {
        Self::read_over(&Value::Null, document, default_team, covered)
    }

    /// Reads the document that is to replace this spec. A newer rule spares the values that stay.
    pub(super) fn read_change(
        &self,
        document: &Value,
        covered: impl Fn(Uuid) -> bool,
    ) -> Result<Self, Faults> {
        Self::read_over(&serde_json::json!(self), document, &self.team, covered)
    }

    fn read_over(
        stored: &Value,
        document: &Value,
        default_team: &Name,
        covered: impl Fn(Uuid) -> bool,
    ) -> Result<Self, Faults> {
        input::read_change(document, stored, |node| {
            check_subscriptions(node, covered);
            node.object(|fields| {
                let name = fields.required("name");
                let team = fields.optional("team");
                let labels = fields.or_default("labels");
                let deletion_protection = fields.or_default("deletionProtection");
                let expires_at = fields.optional("expiresAt");
                let is_protected =
                    document["deletionProtection"].as_bool().unwrap_or(fields.has("adopt"));
                if fields.has("expiresAt") && is_protected {
                    fields.fault("expiresAt", "needs deletionProtection to be false");
                }
                let aks = fields.optional("aks");
                let self_managed = fields.optional("selfManaged");
                let external = fields.optional("external");
                let adopt = fields.optional("adopt");
                let gitops = fields
                    .optional_with("gitops", |node| Configurations::read(node, backends(document)));
                if fields.has("adopt") && fields.has("gitops") {
                    fields.fault(
                        "gitops",
                        "cannot be given with adopt, which changes nothing; set it afterwards",
                    );
                }
                fields.ignore("status");
                match *Vec::from_iter(KINDS.into_iter().filter(|kind| fields.has(kind))) {
                    [] => {
                        return Err(fields.fault(
                            "aks",
                            format!(
                                "is required, unless one of these is given: {}",
                                KINDS[1..].join(", ")
                            ),
                        ));
                    }
                    [first, second, ..] => {
                        return Err(
                            fields.fault(second, format!("cannot be given together with {first}"))
                        );
                    }
                    [_] => {}
                }
                Ok(Self {
                    name: name?,
                    team: team?.unwrap_or_else(|| default_team.clone()),
                    labels: labels?,
                    deletion_protection: deletion_protection?,
                    expires_at: expires_at?,
                    aks: aks?,
                    self_managed: self_managed?,
                    external: external?,
                    adopt: adopt?,
                    discovered: None,
                    gitops: gitops?.unwrap_or_default(),
                })
            })
        })
    }

    /// The team that a document names, to be checked before anything else in it.
    pub fn team_named_in(document: &Value) -> Option<Name> {
        document["team"].as_str()?.trim().parse().ok()
    }

    pub(super) fn kind(&self) -> Kind<'_> {
        match self {
            Self { aks: Some(aks), .. } => Kind::Aks(aks),
            Self { self_managed: Some(spec), .. } => Kind::SelfManaged(spec),
            Self { discovered: Some(origin), .. } => Kind::Discovered(origin),
            Self { adopt: Some(adoption), .. } => Kind::Adopting(&adoption.resource_id),
            Self { external: Some(External { kubeconfig: Some(text), .. }), .. } => {
                Kind::Kubeconfig(text)
            }
            Self { external: Some(External { arc_resource_id: Some(id), .. }), .. } => {
                Kind::Arc(id)
            }
            _ => unreachable!("a spec has one kind"),
        }
    }

    /// Or will be, once it is adopted.
    pub(super) fn is_aks(&self) -> bool {
        matches!(self.kind(), Kind::Aks(_) | Kind::Adopting(_))
    }

    pub fn resource_id(&self) -> Option<ResourceId> {
        match self.kind() {
            Kind::Aks(aks) => Some(aks.resource_id(&self.name)),
            Kind::Adopting(id) | Kind::Arc(id) => Some(id.clone()),
            Kind::Kubeconfig(_) | Kind::SelfManaged(_) | Kind::Discovered(_) => None,
        }
    }

    /// The resource group that the cluster has a claim on.
    pub(super) fn group_id(&self) -> Option<ResourceId> {
        match self.kind() {
            Kind::SelfManaged(spec) => Some(spec.group_id()),
            Kind::Arc(_) => None,
            _ => self.resource_id().map(|id| id.group()),
        }
    }

    pub(super) fn secrets(&mut self) -> Vec<SecretField<'_>> {
        let kubeconfig = self.external.as_mut().and_then(|external| external.kubeconfig.as_mut());
        // A kubeconfig names its own server.
        let kubeconfig = kubeconfig.map(|secret| SecretField {
            path: Path::dotted("external.kubeconfig"),
            recipient: String::new(),
            secret,
        });
        kubeconfig.into_iter().chain(self.gitops.secrets()).collect()
    }
}

impl FromInput for Adoption {
    fn from_input(node: &Node) -> Read<Self> {
        let id = node.object(|fields| {
            fields.required_with("resourceId", |id| ResourceId::read_a(AKS_CLUSTER, id))
        });
        Ok(Self { resource_id: id? })
    }
}

/// Those that the cluster of this spec can use, its default first.
pub(super) fn backends(spec: &Value) -> &'static [Backend] {
    if !spec["aks"].is_null() {
        &[Backend::Azure, Backend::Native]
    } else if !spec["external"]["arcResourceId"].is_null() {
        &[Backend::Azure]
    } else {
        &[Backend::Native]
    }
}

/// The `gitops` of a whole spec.
pub(super) fn read_gitops(spec: &Value) -> Result<Configurations, Faults> {
    input::read(spec, |node| match node.child("gitops") {
        gitops if gitops.value().is_null() => Ok(Configurations::default()),
        gitops => Configurations::read(&gitops, backends(spec)),
    })
}

fn check_subscriptions(spec: &Node, covered: impl Fn(Uuid) -> bool) {
    for place in [
        "aks.subscriptionId",
        "selfManaged.subscriptionId",
        "adopt.resourceId",
        "external.arcResourceId",
    ] {
        let node = spec.at(&Path::dotted(place));
        let text = node.value().as_str().unwrap_or_default().trim();
        let subscription =
            text.parse().or_else(|_| text.parse().map(|id: ResourceId| id.subscription()));
        if subscription.is_ok_and(|id| !covered(id)) {
            node.fault("no Azure profile covers this subscription; ask Fleetyard's operator");
        }
    }
}
