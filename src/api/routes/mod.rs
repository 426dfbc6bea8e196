mod access;
mod actions;
mod advice;
pub mod agent_baker;
mod audit;
mod clusters;
mod credentials;
mod gitops;
mod health;
mod jobs;
mod metrics;
mod rollouts;
mod sources;

use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::App;
use super::extract::flag;

pub fn all() -> OpenApiRouter<App> {
    OpenApiRouter::default()
        .routes(routes!(clusters::create_cluster, clusters::list_clusters))
        .routes(routes!(
            clusters::get_cluster,
            clusters::put_cluster,
            clusters::patch_cluster,
            clusters::delete_cluster
        ))
        .routes(routes!(credentials::get_kubeconfig))
        .routes(routes!(credentials::bootstrap_node))
        .routes(routes!(agent_baker::get_node_bootstrap_data))
        .routes(routes!(agent_baker::get_latest_image))
        .routes(routes!(agent_baker::get_all_images))
        .routes(routes!(actions::start_cluster))
        .routes(routes!(actions::stop_cluster))
        .routes(routes!(actions::refresh_cluster))
        .routes(routes!(actions::reconcile_cluster))
        .routes(routes!(actions::upgrade_node_images))
        .routes(routes!(advice::list_upgrades))
        .routes(routes!(advice::list_options))
        .routes(routes!(advice::convert_rancher))
        .routes(routes!(advice::convert_kops))
        .routes(routes!(gitops::list_configurations))
        .routes(routes!(
            gitops::get_configuration,
            gitops::put_configuration,
            gitops::patch_configuration,
            gitops::delete_configuration
        ))
        .routes(routes!(gitops::refresh_configuration))
        .routes(routes!(gitops::list_kustomizations))
        .routes(routes!(
            gitops::get_kustomization,
            gitops::put_kustomization,
            gitops::patch_kustomization,
            gitops::delete_kustomization
        ))
        .routes(routes!(rollouts::start_rollout, rollouts::list_rollouts))
        .routes(routes!(rollouts::get_rollout, rollouts::delete_rollout))
        .routes(routes!(rollouts::pause_rollout))
        .routes(routes!(rollouts::resume_rollout))
        .routes(routes!(rollouts::cancel_rollout))
        .routes(routes!(rollouts::roll_back))
        .routes(routes!(sources::list_sources))
        .routes(routes!(sources::get_source, sources::put_source, sources::delete_source))
        .routes(routes!(sources::refresh_source))
        .routes(routes!(jobs::list_jobs))
        .routes(routes!(jobs::get_job))
        .routes(routes!(jobs::get_job_result))
        .routes(routes!(jobs::cancel_job))
        .routes(routes!(jobs::retry_job))
        .routes(routes!(access::create_api_key, access::list_api_keys))
        .routes(routes!(access::revoke_api_key))
        .routes(routes!(access::whoami))
        .routes(routes!(audit::list_audit))
        .routes(routes!(metrics::metrics))
        .routes(routes!(health::healthz))
        .routes(routes!(health::readyz))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct DryRun {
    /// Answer with the plan, and change nothing.
    #[serde(default, deserialize_with = "flag")]
    dry_run: bool,
}
