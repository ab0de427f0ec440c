//! A list whose copies share their pages, so that copying a long one to change a few items is cheap.

use std::{
    ops::{Index, IndexMut},
    sync::Arc,
};

const PAGE_ITEMS: usize = 64;

#[derive(Clone, Debug)]
pub struct PagedVec<T> {
    /// All but the last are full.
    pages: Vec<Arc<[T]>>,
}

impl<T> PagedVec<T> {
    pub fn len(&self) -> usize {
        self.pages.last().map_or(0, |last| (self.pages.len() - 1) * PAGE_ITEMS + last.len())
    }

    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    #[inline]
    pub fn get(&self, at: usize) -> Option<&T> {
        self.pages.get(at / PAGE_ITEMS)?.get(at % PAGE_ITEMS)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.pages.iter().flat_map(|page| page.iter())
    }

    /// The places whose items may differ from those of another copy.
    pub fn unshared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        let pairs = self.pages.iter().zip(&other.pages).enumerate();
        let unshared = pairs.filter(|(_, (own, other))| !Arc::ptr_eq(own, other));
        unshared.flat_map(|(page, (own, _))| page * PAGE_ITEMS..page * PAGE_ITEMS + own.len())
    }
}

impl<T: Clone + Default> PagedVec<T> {
    /// Adds default items until it has at least this many.
    pub fn grow_to(&mut self, length: usize) {
        let missing = length.saturating_sub(self.len());
        if missing > 0 {
            let last = self.pages.pop().unwrap_or_default();
            let items = last.iter().cloned().chain(std::iter::repeat_n(T::default(), missing));
            self.pages.extend(Self::from_iter(items).pages);
        }
    }
}

impl<T> Default for PagedVec<T> {
    fn default() -> Self {
        Self { pages: Vec::new() }
    }
}

impl<T> FromIterator<T> for PagedVec<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut items = items.into_iter().peekable();
        let mut pages = Vec::new();
        while items.peek().is_some() {
            pages.push(items.by_ref().take(PAGE_ITEMS).collect());
        }
        Self { pages }
    }
}

impl<T> Index<usize> for PagedVec<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: usize) -> &T {
        &self.pages[at / PAGE_ITEMS][at % PAGE_ITEMS]
    }
}

impl<T: Clone> IndexMut<usize> for PagedVec<T> {
    fn index_mut(&mut self, at: usize) -> &mut T {
        &mut Arc::make_mut(&mut self.pages[at / PAGE_ITEMS])[at % PAGE_ITEMS]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_grows_as_a_vec_does() {
        let (mut paged, mut expected) = (PagedVec::from_iter(1..=3), vec![1, 2, 3]);
        for length in [3, 4, PAGE_ITEMS, PAGE_ITEMS + 1, 4 * PAGE_ITEMS + 7] {
            paged.grow_to(length);
            expected.resize(length, 0);
            assert!((0..=length).all(|at| paged.get(at) == expected.get(at)));
        }
    }

    #[test]
    fn a_changed_copy_is_like_a_vec_and_leaves_the_first_as_it_was() {
        for length in [1, PAGE_ITEMS - 1, PAGE_ITEMS, PAGE_ITEMS + 1, 5 * PAGE_ITEMS] {
            let first = PagedVec::from_iter(0..length);
            for at in 0..length {
                let (mut copy, mut expected) = (first.clone(), Vec::from_iter(0..length));
                copy[at] = usize::MAX;
                expected[at] = usize::MAX;
                assert_eq!(copy.len(), length);
                assert!(copy.iter().eq(&expected));
                assert!(first.iter().copied().eq(0..length));
                let unshared = Vec::from_iter(copy.unshared(&first));
                assert!(unshared.contains(&at) && unshared.len() <= PAGE_ITEMS);
            }
        }
    }
}
