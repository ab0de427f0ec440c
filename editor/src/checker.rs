//! Runs the audit on a thread that has its own copy of the world and is sent the same edits.

use std::sync::{
    Arc,
    mpsc::{Receiver, Sender, channel},
};

use ozone_engine::{
    assets::Assets,
    audit::{self, Report},
    document::Edit,
    stamp::Stamp,
    world::World,
};

use crate::{Wake, session::Session};

enum Change {
    World(Box<World>),
    Edits(Vec<Edit>),
}

pub struct Checker {
    changes: Sender<(Change, Stamp)>,
    reports: Receiver<(Report, Stamp)>,
    /// Those of the worker's world. Each world that is opened has its own.
    assets: Option<Arc<Assets>>,
    sent: Option<Stamp>,
    latest: Option<(Arc<Report>, Stamp)>,
}

impl Checker {
    pub fn new(wake: Wake) -> Self {
        let ((changes, inbox), (outbox, reports)) = (channel(), channel());
        std::thread::spawn(move || work(&inbox, &outbox, &wake));
        Self { changes, reports, assets: None, sent: None, latest: None }
    }

    pub fn follow(&mut self, session: &mut Session) {
        let (edits, world) = (session.take_journal(), session.world());
        let is_known = self.assets.as_ref().is_some_and(|assets| Arc::ptr_eq(assets, world.assets()));
        if !is_known || !edits.is_empty() {
            let change = if is_known { Change::Edits(edits) } else { Change::World(Box::new(world.clone())) };
            _ = self.changes.send((change, world.stamp()));
            (self.assets, self.sent) = (Some(world.assets().clone()), Some(world.stamp()));
            self.latest = self.latest.take().filter(|_| is_known);
        }
        while let Ok((report, stamp)) = self.reports.try_recv() {
            self.receive(report, stamp);
        }
    }

    /// Blocks until the report is of the world as it is.
    pub fn wait(&mut self, session: &mut Session) {
        self.follow(session);
        while !self.is_current(session)
            && let Ok((report, stamp)) = self.reports.recv()
        {
            self.receive(report, stamp);
        }
    }

    fn receive(&mut self, report: Report, stamp: Stamp) {
        if self.sent == Some(stamp) {
            self.latest = Some((Arc::new(report), stamp));
        }
    }

    pub fn report(&self) -> Option<&Arc<Report>> {
        self.latest.as_ref().map(|(report, _)| report)
    }

    /// Only then do its fixes hold.
    pub fn is_current(&self, session: &Session) -> bool {
        self.latest.as_ref().is_some_and(|(_, stamp)| *stamp == session.world().stamp())
    }
}

fn work(inbox: &Receiver<(Change, Stamp)>, outbox: &Sender<(Report, Stamp)>, wake: &Wake) {
    // On the shared pool, an edit on the UI thread would queue behind a long audit.
    let Ok(pool) = rayon::ThreadPoolBuilder::new().num_threads(1).build() else { return };
    let mut copy: Option<Box<World>> = None;
    while let Ok(first) = inbox.recv() {
        let mut latest = first.1;
        for (change, stamp) in [first].into_iter().chain(inbox.try_iter()) {
            latest = stamp;
            match (change, &mut copy) {
                (Change::World(world), _) => copy = Some(world),
                (Change::Edits(edits), Some(world)) => {
                    pool.install(|| edits.into_iter().for_each(|e| _ = world.apply(e)))
                }
                (Change::Edits(_), None) => {}
            }
        }
        let options = audit::Options { perf: true, ..audit::Options::default() };
        if let Some(world) = &copy {
            _ = outbox.send((pool.install(|| audit::run(world, &options)), latest));
            wake();
        }
    }
}
