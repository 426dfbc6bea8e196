//! Stops and starts clusters on their `power` schedules.
//!
//! A cluster's row says when its schedule next fires. One replica takes the row's lock, moves that
//! time on, and queues the job in the same transaction, so each event fires once.

use futures_util::{StreamExt, stream};
use sqlx::PgConnection;
use uuid::Uuid;

use super::accept::admission::will_be_stopped;
use super::accept::request::Request;
use super::error::Error;
use super::kind::Kind;
use super::order::{Confirmations, StoredOrder};
use super::phase::Phase;
use super::record::{Record, columns};
use super::service::Clusters;
use super::task::Task;
use crate::access::Caller;
use crate::aks;
use crate::calendar::PowerEvent;
use crate::input::Timestamp;

/// How many schedules are followed at one time. Each takes a connection, and the rest of the pool is left
/// to requests and jobs.
const CLUSTERS_AT_ONCE: usize = 4;

impl Clusters {
    pub async fn follow_power_schedules(&self) -> Result<(), Error> {
        let due = sqlx::query_as(
            "SELECT id, now() FROM clusters WHERE power_due_at <= now() ORDER BY power_due_at",
        );
        let due: Vec<(Uuid, Timestamp)> = due.fetch_all(&self.pool).await?;
        let follow = async |(id, now)| {
            if let Err(error) = self.follow_power_schedule(id, now).await {
                tracing::warn!(%error, cluster_id = %id, "cannot stop or start a cluster on schedule");
            }
        };
        stream::iter(due).for_each_concurrent(CLUSTERS_AT_ONCE, follow).await;
        Ok(())
    }

    /// Takes the cluster to the state that is due. Events that were missed meanwhile do not count.
    async fn follow_power_schedule(&self, id: Uuid, now: Timestamp) -> Result<(), Error> {
        let mut transaction = self.pool.begin().await?;
        let claim = sqlx::query_as(concat!(
            "SELECT ",
            columns!(),
            " FROM clusters WHERE id = $1 AND power_due_at <= $2 FOR NO KEY UPDATE SKIP LOCKED"
        ));
        let record: Option<Record> =
            claim.bind(id).bind(now).fetch_optional(&mut *transaction).await?;
        let Some(record) = record else { return Ok(()) };
        record.schedule_power(&mut transaction, now).await?;

        if let Some(event) = record.spec.power.as_ref().and_then(|power| power.last_event(now))
            && needs_job(&mut transaction, &record, event).await?
        {
            let request = Request::Act {
                name: record.spec.name,
                task: if event.is_start { Task::Start } else { Task::Stop },
                confirmations: Confirmations {
                    confirm_protected: true,
                    ..Confirmations::default()
                },
            };
            self.submit_in(&mut transaction, &Caller::local("power schedule"), &request).await?;
        }
        transaction.commit().await?;
        self.queue.nudge();
        Ok(())
    }
}

async fn needs_job(
    transaction: &mut PgConnection,
    record: &Record,
    event: PowerEvent,
) -> sqlx::Result<bool> {
    let unfinished = StoredOrder::unfinished(&mut *transaction, record.id).await?;
    let has_task = |test: fn(Task) -> bool| unfinished.iter().any(|job| test(job.order.task));
    let exists = has_task(|task| task == Task::Create)
        || (record.owned && record.has_observation() && record.idle_phase != Phase::Missing);
    // A start that has failed leaves the cluster off, although its phase is not `stopped`.
    let is_off = matches!(record.kind(), Kind::Aks(cluster) if cluster.observation.is_some_and(aks::is_stopped));
    let stays_off = is_off && !has_task(Task::is_power);
    let will_be_stopped = will_be_stopped(record, &unfinished);
    let is_in_due_state =
        if event.is_start { !will_be_stopped && !stays_off } else { will_be_stopped };
    if !exists || has_task(Task::removes_cluster) || is_in_due_state {
        return Ok(false);
    }
    // A stop or a start that somebody asked for since the event takes precedence over the schedule.
    let by_hand = sqlx::query_scalar(
        "SELECT EXISTS (SELECT FROM jobs WHERE queue = $1 AND kind = ANY($2) AND created_at >= $3)",
    );
    let by_hand = by_hand.bind(record.id).bind([Task::Start.kind(), Task::Stop.kind()]);
    by_hand.bind(event.at).fetch_one(transaction).await.map(|by_hand: bool| !by_hand)
}
