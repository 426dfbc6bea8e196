//! The end of a rollback undoes the rollout's takeovers. An older following rollout gets its clusters
//! back and follows its selector again, or clusters that match later would get nothing.

use serde_json::json;
use sqlx::PgConnection;
use uuid::Uuid;

use super::RolloutPhase;
use super::feed::Changed;
use super::member::Member;
use super::record::{RUN, Record, enqueue};
use super::rivals::describe_rollout;
use super::tally::Tally;
use crate::access::Caller;
use crate::jobs::Warning;

/// Gives clusters back to the rollouts from which `rolled_back` took them, and returns a warning for
/// each rollout that had ended. The lock on `rolled_back` covers them all, since it sets all that
/// they set.
pub(super) async fn hand_back(
    transaction: &mut PgConnection,
    rolled_back: &Record,
) -> sqlx::Result<Vec<Warning>> {
    // A following rollout succeeds only by being taken over. One that had ended before this rollout
    // began gave way to another. The interval allows for the rounding of `ended_at`.
    let query = sqlx::query_scalar(
        "SELECT older.id FROM rollouts AS older JOIN rollouts AS newer ON newer.id = $1
         WHERE older.created_at < newer.created_at AND older.sets <@ newer.sets
           AND older.spec -> 'follow' = 'true' AND NOT older.rolls_back AND older.phase <> 'canceled'
           AND coalesce(older.ended_at > newer.created_at - interval '1 second', true)
         ORDER BY older.created_at DESC",
    );
    let ids: Vec<Uuid> = query.bind(rolled_back.id).fetch_all(&mut *transaction).await?;

    let mut warnings = Vec::new();
    for id in ids {
        let Some(mut older) = Record::by_id(&mut *transaction, id).await? else { continue };
        let subject = describe_rollout(
            older.spec.name.as_str(),
            &older.spec.teams,
            &rolled_back.mandate.caller,
        );
        if older.is_archived {
            let message = format!(
                "This rollout took over from {subject}, which is archived and cannot follow its \
                 selector again. To give its change to new clusters, start it under a new name."
            );
            warnings.push(Warning::new("OlderRolloutArchived", message));
            continue;
        }
        let has_some_back = Member::take_back(transaction, id, rolled_back.id).await?;
        Changed::forget_position(transaction, id).await?;
        // If all its clusters have been deleted since, it gets none back, but may still follow.
        let tally = Tally::read(&mut *transaction, id).await?;
        let is_still_replaced =
            !has_some_back && tally.any(|member| member.taken_over && !member.is_forgotten);
        if older.phase.has_ended() && !is_still_replaced {
            let outcome = older.reopen(transaction, rolled_back).await?;
            let message = format!("At the end of the rollback, {subject} {outcome}");
            warnings.push(Warning::new("OlderRolloutReopened", message));
        }
    }
    Ok(warnings)
}

impl Record {
    /// Reopens a rollout that a takeover ended, and returns the words for what it does next.
    async fn reopen(
        &mut self,
        transaction: &mut PgConnection,
        rolled_back: &Self,
    ) -> sqlx::Result<&'static str> {
        self.job = enqueue(transaction, &self.mandate.caller, self.id, &self.spec, RUN).await?;
        let detail = json!({"rollbackJob": rolled_back.job});
        self.audit(transaction, &Caller::local("rollback"), "rollout.resume", detail).await?;
        if self.was_running_at_takeover {
            self.set_phase(transaction, RolloutPhase::Running, None).await?;
            return Ok("follows its selector again, and gives its change to new clusters.");
        }
        let reason = "Paused, since the rollout that took over from it was rolled back. Resume it \
                      to give its change to new clusters.";
        self.pause(transaction, reason.into()).await?;
        Ok("is paused. New clusters get its change only once someone resumes it.")
    }
}
