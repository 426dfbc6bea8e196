//! The end of a soak: each cluster is looked at afresh, by an ordinary job, and then judged.

use std::time::Duration;

use sqlx::PgConnection;

use super::{CLUSTERS_A_MOVE, names, wait};
use crate::clusters::Clusters;
use crate::jobs::{Job, JobStatus, Move};
use crate::rollouts::member::{Member, Standing};
use crate::rollouts::record::Record;

pub(super) async fn examine(
    transaction: &mut PgConnection,
    rollout: &Record,
    members: &[&Member],
) -> sqlx::Result<Move> {
    let (mut moved, mut awaited) = (0, Vec::new());
    for &member in members {
        if moved == CLUSTERS_A_MOVE {
            break;
        }
        let job = match member.look {
            Some(look) => Job::find(&mut *transaction, look).await?,
            None => None,
        };
        let (look, is_over) = match job {
            Some(job) if !job.done => {
                awaited.push(member);
                continue;
            }
            Some(job) if job.status != JobStatus::Canceled => {
                judge(transaction, rollout, member, job).await?;
                (None, true)
            }
            _ => {
                let look = Clusters::look_again(
                    transaction,
                    &rollout.mandate,
                    member.cluster_id,
                    rollout.part(),
                )
                .await?;
                (look, look.is_none())
            }
        };
        let statement = sqlx::query(
            "UPDATE rollout_members SET look = $3, soaked = $4 WHERE rollout = $1 AND name = $2",
        );
        statement
            .bind(rollout.id)
            .bind(&member.name)
            .bind(look)
            .bind(is_over)
            .execute(&mut *transaction)
            .await?;
        moved += 1;
    }
    let reason = format!("A fresh look at {}", names(if moved > 0 { members } else { &awaited }));
    Ok(if moved > 0 { Move::Wait { delay: Duration::ZERO, reason } } else { wait(reason) })
}

async fn judge(
    transaction: &mut PgConnection,
    rollout: &Record,
    member: &Member,
    look: Job,
) -> sqlx::Result<()> {
    let complaint = match look.error {
        _ if Clusters::is_leaving(transaction, member.cluster_id).await? => None,
        Some(error) => Some(error.message),
        None => Clusters::complaint(&mut *transaction, member.cluster_id, &member.ailing).await?,
    };
    match complaint {
        Some(complaint) => {
            member
                .settle(
                    transaction,
                    rollout.id,
                    Standing::Failed,
                    &format!("after the soak, {complaint}"),
                )
                .await
        }
        None => Ok(()),
    }
}
