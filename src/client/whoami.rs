//! `fleetyard whoami`: showing the role and teams of the key or token.

use super::Session;
use super::output::join;
use super::replies::{Caller, Reply};

pub(super) async fn run(Session { server, out }: &Session) -> anyhow::Result<()> {
    let caller: Reply<Caller> = server.get_as(&["whoami"]).await?;
    if let Some(format) = out.format {
        return format.print(caller.json());
    }
    let row = vec![caller.name.to_string(), caller.role.to_string(), join(&caller.teams, ",")];
    Ok(out.table("NAME ROLE TEAMS", [row])?)
}
