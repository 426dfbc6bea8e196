//! Writing and deleting a configuration.

use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use reqwest::Method;
use serde_json::Value;

use super::{body, read};
use crate::azure::resource::State;
use crate::azure::{
    Call, Change, Error, Failure, Precondition, Progress, Verdict, WriteState, advance,
};

use crate::gitops::site::not_ours;
use crate::gitops::steps::Write;
use crate::gitops::{Context, FluxName, config_path};
use crate::input::Scope;

struct Apply<'a> {
    context: &'a Context<'a>,
    write: &'a Write<'a>,
    /// Azure shows no secret, so only the write's own fate says whether a new one has arrived.
    owes_secrets: bool,
    was_sent: bool,
    exists: AtomicBool,
}

pub async fn apply(
    context: &Context<'_>,
    write: &Write<'_>,
    state: &mut WriteState,
) -> sqlx::Result<Progress> {
    let secrets_differ =
        context.subject.secrets.within(&config_path(write.name)) != write.claim.secrets;
    let is_first = !context.subject.memory.contains_key(write.name);
    let was_sent = state.in_flight();
    let change = Apply {
        context,
        write,
        owes_secrets: write.sends_credentials() && secrets_differ && !state.accepted(),
        was_sent,
        exists: false.into(),
    };
    let progress = advance(context.site.azure, &change, context.journal, state).await;
    // A create that Azure refused must give no hold on one that somebody makes later.
    if is_first && !state.in_flight() && progress != Progress::Done && !change.exists.into_inner() {
        context.records.remember(write.name, None).await?;
    }
    Ok(progress)
}

#[async_trait]
impl Change for Apply<'_> {
    fn look(&self) -> Call {
        self.context.site.configuration(Method::GET, self.write.name)
    }

    fn write(&self) -> Call {
        self.context.site.configuration(
            if self.write.whole { Method::PUT } else { Method::PATCH },
            self.write.name,
        )
    }

    fn judge(&self, current: Option<&Value>) -> Verdict {
        let Write { name, whole, .. } = *self.write;
        let found = current.map(|resource| read::seen(resource).shape).unwrap_or_default();
        let target = match self.write.target(&found) {
            Ok(target) => target,
            Err(failure) => return Verdict::Refuse(failure),
        };
        let is_shown = !found.is_null() && Scope::changed(&found, &target).0.is_empty();
        match current.map(State::of) {
            Some(_) if !self.context.subject.memory.contains_key(name) => {
                Verdict::Refuse(not_ours(format!("a Flux configuration called {name}")))
            }
            None if !whole => Verdict::Refuse(Failure::new(
                "ConfigurationMissing",
                format!("{name} was deleted while the job ran."),
                "Retry the job.",
            )),
            Some(State::Succeeded) if is_shown && !self.owes_secrets => Verdict::Done,
            Some(State::Busy) if is_shown && self.was_sent => Verdict::Underway,
            Some(State::Busy | State::Deleting) => {
                Verdict::Blocked(format!("Another operation on {name} to finish"))
            }
            _ if whole => {
                Verdict::Write(Some(body::whole(self.write, &target)), Precondition::None)
            }
            _ => Verdict::Write(Some(body::patch(self.write, &found, &target)), Precondition::None),
        }
    }

    fn activity(&self) -> String {
        format!("Azure is passing {} to the cluster", self.write.name)
    }

    async fn prepare(&self) -> Result<Option<String>, Error> {
        self.context.records.remember(self.write.name, Some(&self.write.claim)).await?;
        Ok(None)
    }

    async fn saw(&self, _: &Value) -> Result<(), Error> {
        self.exists.store(true, Ordering::Relaxed);
        Ok(())
    }
}

struct Remove<'a> {
    context: &'a Context<'a>,
    name: &'a FluxName,
    force: bool,
    was_sent: bool,
}

pub async fn remove(
    context: &Context<'_>,
    name: &FluxName,
    force: bool,
    state: &mut WriteState,
) -> Progress {
    advance(
        context.site.azure,
        &Remove { context, name, force, was_sent: state.in_flight() },
        context.journal,
        state,
    )
    .await
}

impl Change for Remove<'_> {
    fn look(&self) -> Call {
        self.context.site.configuration(Method::GET, self.name)
    }

    fn write(&self) -> Call {
        let call = self.context.site.configuration(Method::DELETE, self.name);
        if self.force { call.with_flag("forceDelete") } else { call }
    }

    fn judge(&self, current: Option<&Value>) -> Verdict {
        match current.map(State::of) {
            None => Verdict::Done,
            // An ordinary delete may be the very thing that is stuck.
            Some(State::Deleting) if self.was_sent || !self.force => Verdict::Underway,
            Some(_) => Verdict::Write(None, Precondition::None),
        }
    }

    fn activity(&self) -> String {
        format!("Azure is removing {} from the cluster", self.name)
    }
}
