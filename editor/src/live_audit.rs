//! Runs the audit on a thread that has its own copy of the world and is sent the same edits.

use std::sync::{
    Arc,
    mpsc::{Receiver, Sender, channel},
};

use ozone_engine::{
    assets::Assets,
    audit::{self, AuditReport},
    document::Edit,
    stamp::Stamp,
    world::World,
};

use crate::{Wake, session::Session};

enum WorldChange {
    World(Box<World>),
    Edits(Vec<Edit>),
}

/// A value, with the stamp of the world that it belongs to.
struct WithStamp<T> {
    value: T,
    stamp: Stamp,
}

pub struct LiveAudit {
    changes: Sender<WithStamp<WorldChange>>,
    reports: Receiver<WithStamp<AuditReport>>,
    /// Those of the worker's world. Each world that is opened has its own.
    assets: Option<Arc<Assets>>,
    sent: Option<Stamp>,
    latest: Option<WithStamp<Arc<AuditReport>>>,
}

impl LiveAudit {
    pub fn new(wake: Wake) -> Self {
        let (changes, inbox) = channel();
        let (outbox, reports) = channel();
        std::thread::spawn(move || work(&inbox, &outbox, &wake));
        Self { changes, reports, assets: None, sent: None, latest: None }
    }

    pub fn follow(&mut self, session: &mut Session) {
        let edits = session.take_journal();
        let world = session.world();
        let is_known = self.assets.as_ref().is_some_and(|assets| Arc::ptr_eq(assets, world.assets()));
        if !is_known || !edits.is_empty() {
            let change = if is_known { WorldChange::Edits(edits) } else { WorldChange::World(Box::new(world.clone())) };
            _ = self.changes.send(WithStamp { value: change, stamp: world.stamp() });
            self.assets = Some(world.assets().clone());
            self.sent = Some(world.stamp());
            self.latest = self.latest.take().filter(|_| is_known);
        }
        while let Ok(report) = self.reports.try_recv() {
            self.receive(report);
        }
    }

    /// Blocks until the report is of the world as it is.
    pub fn wait(&mut self, session: &mut Session) {
        self.follow(session);
        while !self.is_current(session)
            && let Ok(report) = self.reports.recv()
        {
            self.receive(report);
        }
    }

    fn receive(&mut self, WithStamp { value, stamp }: WithStamp<AuditReport>) {
        if self.sent == Some(stamp) {
            self.latest = Some(WithStamp { value: Arc::new(value), stamp });
        }
    }

    pub fn report(&self) -> Option<&Arc<AuditReport>> {
        self.latest.as_ref().map(|latest| &latest.value)
    }

    /// Only then do its fixes hold.
    pub fn is_current(&self, session: &Session) -> bool {
        self.latest.as_ref().is_some_and(|latest| latest.stamp == session.world().stamp())
    }
}

fn work(inbox: &Receiver<WithStamp<WorldChange>>, outbox: &Sender<WithStamp<AuditReport>>, wake: &Wake) {
    // On the shared pool, an edit on the UI thread would queue behind a long audit.
    let Ok(pool) = rayon::ThreadPoolBuilder::new().num_threads(1).build() else { return };
    let mut copy: Option<Box<World>> = None;
    while let Ok(first) = inbox.recv() {
        let mut latest = first.stamp;
        for update in [first].into_iter().chain(inbox.try_iter()) {
            latest = update.stamp;
            match (update.value, &mut copy) {
                (WorldChange::World(world), _) => copy = Some(world),
                (WorldChange::Edits(edits), Some(world)) => pool.install(|| {
                    for edit in edits {
                        world.apply(edit);
                    }
                }),
                (WorldChange::Edits(_), None) => {}
            }
        }
        let options = audit::AuditOptions { perf: true, ..audit::AuditOptions::default() };
        if let Some(world) = &copy {
            _ = outbox.send(WithStamp { value: pool.install(|| audit::run(world, &options)), stamp: latest });
            wake();
        }
    }
}
