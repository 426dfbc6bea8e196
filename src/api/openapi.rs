//! The OpenAPI document: the routes' own annotations, plus what holds for all of them.

use utoipa::openapi::path::{Operation, ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Ref, RefOr, Response};
use utoipa::{OpenApi, PartialSchema};

use super::problem::{MEDIA_TYPE, Problem};
use super::routes;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Fleetyard",
        description = "Creates and runs Kubernetes clusters on Azure. Every change answers 202 with a job; \
                       follow it with `GET /jobs/{id}?wait=60`. Add `?dryRun=true` to see the plan instead.",
        license(name = "Apache-2.0", identifier = "Apache-2.0"),
    ),
    tags(
        (name = "Clusters", description = "The inventory, and changes to it."),
        (name = "GitOps", description = "Flux configurations, on any cluster."),
        (name = "Fleet", description = "Rollouts over many clusters, and sources that discover them."),
        (name = "Jobs", description = "Accepted changes, and how far they have got."),
        (name = "Node bootstrap", description = "First-boot data for nodes. AgentBaker's three routes need no key."),
        (name = "Advice", description = "Help with writing a request. These store nothing."),
        (name = "Access", description = "API keys, callers and the audit trail."),
        (name = "Health", description = "Probes, which need no key, and metrics."),
    ),
    components(schemas(Problem, crate::jobs::Preview, crate::rollouts::RolloutPlan)),
    security(("apiKey" = [])),
)]
struct Outline;

pub fn document() -> utoipa::openapi::OpenApi {
    let mut document = Outline::openapi();
    document.merge(routes::all().into_openapi());
    let scheme = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("apiKey", scheme);
    for item in document.paths.paths.values_mut() {
        let operations =
            [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete];
        operations.into_iter().flatten().for_each(add_shared_rules);
    }
    document
}

fn add_shared_rules(operation: &mut Operation) {
    let mut shared = Vec::new();
    if operation.security.is_none() {
        for (name, description) in [
            (
                "X-Act-As-Team",
                "Narrows the caller to one of its teams. An admin becomes that team's operator.",
            ),
            (
                "X-Requested-By",
                "The person for whom the caller acts. It goes in the audit trail, and grants nothing.",
            ),
        ] {
            let header = ParameterBuilder::new()
                .name(name)
                .parameter_in(ParameterIn::Header)
                .description(Some(description))
                .schema(Some(String::schema()));
            operation.parameters.get_or_insert_default().push(header.build().into());
        }
        shared.extend([
            ("400", "The body, the query or a header is malformed."),
            ("401", "The API key or the token is missing or not valid."),
            (
                "403",
                "The caller lacks the role, named another team, or went beyond the team's policy.",
            ),
            ("429", "The caller is over its rate limit."),
            ("503", "The database or Azure cannot be reached just now."),
        ]);
    }
    if operation.request_body.is_some() && operation.security.is_none() {
        shared.extend([
            ("408", "The body took over 30 seconds."),
            ("413", "The body is over 1 MiB."),
        ]);
    }
    let responses = &mut operation.responses.responses;
    for (status, description) in shared {
        responses.entry(status.into()).or_insert_with(|| Response::new(description).into());
    }
    for (_, response) in responses.iter_mut().filter(|(status, _)| status.starts_with(['4', '5'])) {
        if let RefOr::T(response) = response
            && response.content.is_empty()
        {
            response.content.insert(
                MEDIA_TYPE.into(),
                Content::new(Some(Ref::from_schema_name("Problem"))).into(),
            );
        }
    }
}
