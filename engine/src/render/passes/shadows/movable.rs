//! Tells the props that are moving from those that only could, such as shut doors and the dead.

use crate::render::{culling::props::moving_props, scene::props::Props, view::View};

#[derive(Clone, Copy)]
pub struct MovableProp {
    /// Its place among the scene's props.
    pub prop: usize,
    pub digest: u64,
    pub is_at_rest: bool,
}

#[derive(Default)]
pub struct MovableProps {
    /// This frame's and the last one's, each in the order of their digests.
    pub props: Vec<MovableProp>,
    previous: Vec<MovableProp>,
}

impl MovableProps {
    pub fn update(&mut self, props: &Props, view: &View) {
        std::mem::swap(&mut self.props, &mut self.previous);
        self.props.clear();
        self.props.extend(moving_props(props, view).map(|prop| {
            let digest = props.digest(prop, view);
            let is_at_rest = self.previous.binary_search_by_key(&digest, |before| before.digest).is_ok();
            MovableProp { prop, digest, is_at_rest }
        }));
        self.props.sort_unstable_by_key(|prop| prop.digest);
    }
}
