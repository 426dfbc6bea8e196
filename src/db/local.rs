//! Runs the system's Postgres binaries on a private data folder and socket.

use std::fs::{self, File, Permissions};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use nix::unistd::{Uid, User};
use sqlx::{Connection, PgConnection};
use tempfile::TempDir;

const START_TIMEOUT: Duration = Duration::from_secs(60);

/// A shell wrapper that stops the server when its standard input closes. That also happens when
/// Fleetyard is killed.
const STOP_WITH_PARENT: &str = r#"exec 3<&0; (read -r _ <&3; kill -s INT 0) & exec "$@" 3<&-"#;

const HOW_TO_INSTALL: &str = "\
Postgres' server programs (initdb and postgres, version 14 or later) were not found. Install them:
  Debian, Ubuntu   sudo apt-get install postgresql
  Fedora, RHEL     sudo dnf install postgresql-server
  Arch             sudo pacman -S postgresql
  Alpine           sudo apk add postgresql
  macOS            brew install postgresql@17
or set FLEETYARD_POSTGRES_BIN to the folder that holds them, or pass --database-url.";

pub struct LocalPostgres {
    server: Child,
    socket_dir: TempDir,
}

impl LocalPostgres {
    /// Starts a server on `folder`. No other process may be using that folder.
    pub async fn start(folder: &Path) -> anyhow::Result<Self> {
        let launcher = Launcher::new(folder)?;
        if !folder.join("data").exists() {
            launcher.initialise()?;
        }
        // The socket is kept apart from the data, because its path is limited to about 100 bytes.
        let socket_dir = tempfile::Builder::new().prefix("fleetyard-").tempdir_in("/tmp")?;
        launcher.hand_over(socket_dir.path())?;

        let mut postgres = Self { server: launcher.spawn(socket_dir.path())?, socket_dir };
        let started = Instant::now();
        loop {
            if let Ok(connection) = PgConnection::connect(&postgres.url("postgres")).await {
                connection.close().await?;
                return Ok(postgres);
            }
            let exited = postgres.server.try_wait()?.is_some();
            // After `kill -9`, the last run's server holds the folder until it has shut down.
            let predecessor_remains = folder.join("data/postmaster.pid").exists();
            if started.elapsed() > START_TIMEOUT {
                bail!("Postgres did not start in time:\n{}", launcher.log());
            } else if exited && (predecessor_remains || launcher.log().contains("postmaster.pid")) {
                postgres.server = launcher.spawn(postgres.socket_dir.path())?;
            } else if exited {
                bail!("Postgres did not start:\n{}", launcher.log());
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    pub fn url(&self, database: &str) -> String {
        let socket_dir = self.socket_dir.path().display();
        format!("postgres://fleetyard@localhost:5432/{database}?host={socket_dir}")
    }
}

impl Drop for LocalPostgres {
    fn drop(&mut self) {
        // `wait` closes the server's standard input first, which stops it.
        let _ = self.server.wait();
    }
}

struct Launcher<'a> {
    folder: &'a Path,
    programs: PathBuf,
    /// The user to run Postgres as, and a descriptor of the folder. It is set only under root,
    /// because Postgres refuses to run as root.
    unprivileged: Option<(User, OwnedFd)>,
}

impl<'a> Launcher<'a> {
    fn new(folder: &'a Path) -> anyhow::Result<Self> {
        let programs = postgres_programs().context(HOW_TO_INSTALL)?;
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let unprivileged = if Uid::effective().is_root() {
            let user = User::from_name("postgres")?.or(User::from_name("nobody")?);
            let user =
                user.context("Postgres cannot run as root, and there is no user 'postgres'")?;
            // Unlike the original, a duplicate is inherited by child processes.
            Some((user, nix::unistd::dup(File::open(folder)?)?))
        } else {
            None
        };
        let launcher = Self { folder, programs, unprivileged };
        launcher.hand_over(folder)?;
        Ok(launcher)
    }

    /// Makes `path` private to the user that runs Postgres.
    fn hand_over(&self, path: &Path) -> std::io::Result<()> {
        if let Some((user, _)) = &self.unprivileged {
            chown(path, Some(user.uid.as_raw()), Some(user.gid.as_raw()))?;
        }
        fs::set_permissions(path, Permissions::from_mode(0o700))
    }

    /// Returns a path by which Postgres can reach the folder, whose parents may be open only to
    /// root.
    fn reachable_folder(&self) -> std::io::Result<PathBuf> {
        match &self.unprivileged {
            Some((_, folder)) if cfg!(target_os = "linux") => {
                Ok(format!("/proc/self/fd/{}", folder.as_raw_fd()).into())
            }
            _ => self.folder.canonicalize(),
        }
    }

    fn command(&self, program: &Path) -> std::io::Result<Command> {
        let log = File::create(self.folder.join("log"))?;
        let mut command = Command::new(program);
        command.current_dir("/").env("LC_ALL", "C").stdout(log.try_clone()?).stderr(log);
        // Postgres gets its own process group, so that Ctrl-C does not stop it before the workers
        // have drained.
        command.process_group(0);
        if let Some((user, _)) = &self.unprivileged {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        Ok(command)
    }

    /// Creates the data folder. It is built under another name first, so that an interrupted run
    /// leaves no partial one.
    fn initialise(&self) -> anyhow::Result<()> {
        let scratch = tempfile::Builder::new().prefix("new-").tempdir_in(self.folder)?;
        self.hand_over(scratch.path())?;
        let name = scratch.path().file_name().unwrap_or_default();
        let status = self
            .command(&self.programs.join("initdb"))?
            .args(["-U", "fleetyard", "--auth-local=trust", "--auth-host=reject"])
            .args(["-E", "UTF8", "--locale=C", "-D"])
            .arg(self.reachable_folder()?.join(name))
            .status()
            .with_context(|| format!("cannot run initdb in {}", self.programs.display()))?;
        ensure!(status.success(), "initdb failed:\n{}", self.log());
        Ok(fs::rename(scratch.keep(), self.folder.join("data"))?)
    }

    fn spawn(&self, socket_dir: &Path) -> anyhow::Result<Child> {
        self.command(Path::new("/bin/sh"))?
            .args(["-c", STOP_WITH_PARENT, "sh"])
            .arg(self.programs.join("postgres"))
            .args(["-p", "5432", "-c", "listen_addresses=", "-c", "max_connections=500", "-k"])
            .arg(socket_dir)
            .arg("-D")
            .arg(self.reachable_folder()?.join("data"))
            .stdin(Stdio::piped())
            .spawn()
            .context("cannot start postgres")
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.join("log")).unwrap_or_default()
    }
}

/// Finds the folder that holds `initdb` and `postgres`. `scripts/setup` searches the same places.
pub fn postgres_programs() -> Option<PathBuf> {
    let has_programs = |folder: &PathBuf| folder.join("initdb").is_file();
    if let Some(folder) = std::env::var_os("FLEETYARD_POSTGRES_BIN") {
        return Path::new(&folder).canonicalize().ok().filter(has_programs);
    }
    if let Ok(initdb) = which::which("initdb") {
        return Some(initdb.canonicalize().ok()?.parent()?.into());
    }
    // Debian and Homebrew keep each version's programs off the PATH.
    ["/usr/lib/postgresql", "/opt/homebrew/opt", "/usr/local/opt"]
        .into_iter()
        .flat_map(fs::read_dir)
        .flatten()
        .flatten()
        .map(|entry| entry.path().join("bin"))
        .filter(has_programs)
        .max()
}
