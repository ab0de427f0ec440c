use std::{
    borrow::Borrow,
    hash::Hash,
    sync::{Arc, OnceLock, PoisonError, RwLock},
};

use rustc_hash::FxHashMap;

/// Makes each key's value once. Threads that want different keys do not wait for each other.
pub struct Cache<K, V>(RwLock<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn has_key(&self, is_wanted: impl Fn(&K) -> bool) -> bool {
        self.0.read().unwrap_or_else(PoisonError::into_inner).keys().any(is_wanted)
    }

    pub fn get<Q: Hash + Eq + ToOwned<Owned = K> + ?Sized>(&self, key: &Q, make: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
    {
        let cells = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = cells.get(key).and_then(|cell| cell.get()) {
            return value.clone();
        }
        drop(cells);
        let cell = self.0.write().unwrap_or_else(PoisonError::into_inner).entry(key.to_owned()).or_default().clone();
        cell.get_or_init(make).clone()
    }
}
