//! Gives each scope and counter a slot, without comparing text after its first use.

use std::sync::{
    OnceLock,
    atomic::{AtomicUsize, Ordering},
};

/// A place in the code that names a scope or a counter. Its number spares later calls from comparing text.
pub struct CallSite {
    name: &'static str,
    number: OnceLock<usize>,
}

impl CallSite {
    pub const fn new(name: &'static str) -> Self {
        Self { name, number: OnceLock::new() }
    }

    fn number(&self) -> usize {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        *self.number.get_or_init(|| NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Names in order of first use. A name's position is its slot in every frame.
#[derive(Default)]
pub(super) struct NameSlots {
    pub names: Vec<&'static str>,
    slot_by_site: Vec<Option<usize>>,
}

impl NameSlots {
    pub fn starting_with(names: &[&'static str]) -> Self {
        Self { names: names.to_vec(), slot_by_site: Vec::new() }
    }

    pub fn slot(&mut self, site: &CallSite) -> usize {
        *grown_to(&mut self.slot_by_site, site.number()).get_or_insert_with(|| {
            self.names.iter().position(|name| *name == site.name).unwrap_or_else(|| {
                self.names.push(site.name);
                self.names.len() - 1
            })
        })
    }
}

pub(super) fn grown_to<T: Default>(values: &mut Vec<T>, index: usize) -> &mut T {
    if values.len() <= index {
        values.resize_with(index + 1, T::default);
    }
    &mut values[index]
}
