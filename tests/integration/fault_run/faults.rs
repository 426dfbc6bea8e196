//! What goes wrong during a run. Every fault passes, except the failed operations of `FAILURE`.

use nix::sys::signal::Signal;
use tokio_util::sync::CancellationToken;

use super::*;

/// The code of an operation that Azure fails. Only the mix's clusters meet it.
pub const FAILURE: &str = "ScriptedFailure";

const TICK: Duration = Duration::from_millis(150);
/// Longer than a lease.
const TICKS_FROZEN: u64 = 48;
/// In each cycle of this many ticks, Postgres restarts once, and its connections fall silent once.
const CYCLE: u64 = 400;
const RESTART_AT: u64 = 30;
const SILENCE_AT: u64 = 70;

// The requests that a fault can meet, by method and by a part of the path.
const GET: (&str, &str) = ("GET", "/subscriptions/");
const PUT: (&str, &str) = ("PUT", "/subscriptions/");
const DELETE: (&str, &str) = ("DELETE", "/subscriptions/");
/// A story stops a machine with a `POST` of its own, which must meet no fault.
const POST: (&str, &str) = ("POST", "/managedClusters/");

pub struct Faults<'a> {
    pub yard: &'a Yard,
    pub front: Front,
    pub replicas: [Replica; 3],
    pub database: Database,
    pub random: Rng,
    pub mixes: &'a [Mix],
}

impl Drop for Faults<'_> {
    /// The end of a replica's log is mostly warnings about the faults, so this shows its errors too.
    fn drop(&mut self) {
        if std::thread::panicking() {
            let logs: String =
                self.replicas.iter().map(|replica| replica.process.output()).collect();
            logs.lines()
                .filter(|line| line.contains(r#""ERROR""#))
                .for_each(|line| eprintln!("{line}"));
        }
    }
}

impl Faults<'_> {
    pub fn route_around(&self, frozen: Option<usize>) {
        let awake = self.replicas.iter().enumerate().filter(|(index, _)| Some(*index) != frozen);
        self.front.route_to(awake.map(|(_, replica)| Api::clone(replica)).collect());
    }

    /// Makes trouble until the work is `done`, and until each fault of the database has come once.
    pub async fn inflict(&mut self, done: &CancellationToken) {
        let mut frozen: Option<(usize, u64)> = None;
        let mut tick = 0;
        while tick < SILENCE_AT || !done.is_cancelled() {
            tick += 1;
            let index = self.random.usize(..3);
            let is_awake = frozen.is_none_or(|(other, _)| other != index);
            match self.random.u8(..100) {
                _ if tick % CYCLE == RESTART_AT => {
                    self.database.stop();
                    self.database.start().await;
                }
                _ if tick % CYCLE == SILENCE_AT => self.database.silence_connections(),
                0..3 if is_awake => self.replicas[index] = self.yard.replica().await,
                3..5 if frozen.is_none() => {
                    self.replicas[index].process.signal(Signal::SIGSTOP);
                    frozen = Some((index, tick + TICKS_FROZEN));
                }
                5..30 => {
                    for mix in self.mixes {
                        self.trouble_azure(*mix, tick).await;
                    }
                }
                _ => {}
            }
            if let Some((index, _)) = frozen.take_if(|(_, until)| *until == tick) {
                self.replicas[index].process.signal(Signal::SIGCONT);
            }
            self.route_around(frozen.map(|(index, _)| index));
            tokio::time::sleep(TICK).await;
        }
        if let Some((index, _)) = frozen {
            self.replicas[index].process.signal(Signal::SIGCONT);
        }
        self.route_around(None);
        // These faults are drawn at random, so the last few may have met no request.
        let unfired = self.yard.azure.stats().await["unfiredFaults"].take();
        assert!(
            items(&unfired).len() as u64 <= tick * self.mixes.len() as u64 / 5,
            "most faults never fired: {unfired}"
        );
        self.yard.azure.api.delete("/_simulator/faults").await.expect(204);
    }

    async fn trouble_azure(&mut self, mix: Mix, tick: u64) {
        let azure = &self.yard.azure;
        let random = &mut self.random;
        let read_or_write = pick(random, &[GET, GET, PUT, DELETE, POST]);
        let write = pick(random, &[PUT, PUT, DELETE, POST]);
        let times = random.u8(1..4);
        let reply = |status: u16| {
            let code = if status == 429 { "Throttled" } else { "Busy" };
            json!({"status": status, "headers": {"retry-after": "20"}, "body": {"code": code}})
        };
        let failing = format!("/managedClusters/{}$", pick(random, &mix.with_own_groups()));
        let ((method, path), effect) = match random.u8(..11) {
            0..2 => (read_or_write, json!({"times": times, "reply": reply(429)})),
            2..4 => (
                read_or_write,
                json!({"times": times, "reply": reply(pick(random, &[500, 502, 503]))}),
            ),
            4..6 => (write, json!({"reply": reply(504), "arrivesAfter": random.u8(..60)})),
            6..8 => ((write.0, "/managedClusters/"), json!({"forgetOperation": true})),
            8 => (
                ("PUT", failing.as_str()),
                json!({"failWith": {"code": FAILURE, "message": "It failed."}}),
            ),
            _ => return azure.configure(json!({"tokenGeneration": tick})).await,
        };
        azure.on(method, path, effect).await;
    }
}
