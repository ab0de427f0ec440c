//! Shelf packing: rectangles are laid side by side, and a new row starts where one would pass the width.

use glam::UVec2;

pub struct ShelfPacker {
    width: u32,
    next: UVec2,
    size: UVec2,
}

impl ShelfPacker {
    pub fn new(width: u32) -> Self {
        Self { width, next: UVec2::ZERO, size: UVec2::ONE }
    }

    /// Returns the rectangle's corner.
    pub fn place(&mut self, size: UVec2) -> UVec2 {
        if self.next.x + size.x > self.width {
            self.next = UVec2::new(0, self.size.y);
        }
        let corner = self.next;
        self.size = self.size.max(corner + size);
        self.next.x += size.x;
        corner
    }

    /// Of all that has been placed, and at least 1 by 1.
    pub fn size(&self) -> UVec2 {
        self.size
    }
}
