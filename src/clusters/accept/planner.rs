//! The limits of a planner's dry run, which is otherwise admitted as an admin's would be.
//!
//! Anyone who can push a branch holds a planner's key. So a planner may not have Fleetyard read a
//! cluster that is not its teams', or connect to a server that its document names.

use serde_json::Value;

use super::admission::{Admission, Admitted};
use crate::access::Denied;
use crate::clusters::spec::ClusterSpec;
use crate::clusters::task::Task;
use crate::gitops::redact::redact_urls_in;
use crate::input::{Path, Scope};

impl Admission<'_> {
    /// Checks a planner's document before its content is read. `old` is the stored spec, or null.
    pub(super) fn guard_document_of_planner(&self, old: &Value, new: &Value) -> Result<(), Denied> {
        if !self.caller.only_plans {
            return Ok(());
        }
        for (field, subject) in [("adopt", "an adoption"), ("external", "a change to external")] {
            if old[field] != new[field] {
                return Err(Denied::NotForPlanners(subject));
            }
        }
        // A plan compares an override with what Azure has, which may be a proxy's password.
        let is_override = |path: &&Path| path.keys().iter().any(|key| key == "armOverrides");
        for path in Scope::changed(old, new).0.iter().filter(is_override) {
            let text = path.find(new).to_string();
            if redact_urls_in(&text) != text {
                return Err(Denied::NotForPlanners("an override with credentials in a URL"));
            }
        }
        ClusterSpec::team_named_in(new).map_or(Ok(()), |team| self.caller.require_team(&team))
    }

    /// Refuses a planner an adoption that its document does not ask for, such as a retry of one.
    pub(super) fn guard_task_of_planner(&self, admitted: &Admitted) -> Result<(), Denied> {
        if matches!(admitted.order.task, Task::Adopt { .. } | Task::AdoptGitops) {
            self.caller.refuse_planner("an adoption")?;
        }
        Ok(())
    }
}
