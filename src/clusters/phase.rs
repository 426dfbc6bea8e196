use crate::aks::Condition;
use crate::input::choice;

choice! {
    /// `provisioning`, `updating` and `deleting` while a job is unfinished; otherwise how the cluster
    /// was last seen. One that was never made, that does not answer, or that has a failed pool is `failed`.
    Phase {
        Provisioning = "provisioning",
        Ready = "ready",
        Updating = "updating",
        Stopped = "stopped",
        Deleting = "deleting",
        Failed = "failed",
        Missing = "missing",
    }
}

impl From<Condition> for Phase {
    fn from(condition: Condition) -> Self {
        match condition {
            Condition::Running => Self::Ready,
            Condition::Stopped => Self::Stopped,
            Condition::Broken => Self::Failed,
        }
    }
}
