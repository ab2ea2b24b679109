//! A rectangle of bytes in one allocation.

use crate::{room_for, Input, Output, Scanner, Writable};
use std::ops::{Index, IndexMut};

/// Rows of equal length, from [`Input::byte_grid`]. `grid[y]` is a row and `grid[y][x]` a byte.
///
/// ```
/// let mut grid = kit::Input::from(".#.\n##.\n").byte_grid(2, 3);
/// grid[0][0] = b'S';
/// assert_eq!(kit::Output::capture(|out| out.line(&grid)), "S#.\n##.\n");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ByteGrid {
    cells: Vec<u8>,
    width: usize,
}

impl Input {
    /// Reads `height` tokens, each of which must be `width` bytes long.
    #[track_caller]
    pub fn byte_grid(&self, height: usize, width: usize) -> ByteGrid {
        let mut cells = room_for(height.saturating_mul(width));
        let mut scanner = self.0.borrow_mut();
        for _ in 0..height {
            if let Some(row) = scanner.plain_row(width) {
                cells.extend_from_slice(row);
                continue;
            }
            let row = scanner.token();
            assert!(!row.is_empty(), "the input ended; expected a ByteGrid row");
            if row.len() != width {
                let (shown, len) = (String::from_utf8_lossy(row), row.len());
                panic!("cannot read \"{shown:.100}\" as a ByteGrid row: {len} bytes, not {width}");
            }
            cells.extend_from_slice(row);
        }
        ByteGrid { cells, width }
    }
}

impl Scanner {
    /// Consumes a line that is one token of `width` bytes. Checking that is quicker than searching.
    fn plain_row(&mut self, width: usize) -> Option<&[u8]> {
        let start = self.start;
        let (&ending, row) = self.buffer[start..self.end].get(..=width)?.split_last()?;
        if ending != b'\n' || row.iter().copied().min()? <= b' ' {
            return None;
        }
        self.seek(start + width + 1);
        Some(&self.buffer[start..][..width])
    }
}

impl ByteGrid {
    /// The rows, from the top.
    pub fn rows(&self) -> std::slice::Chunks<'_, u8> {
        self.cells.chunks(self.width.max(1))
    }
}

impl Index<usize> for ByteGrid {
    type Output = [u8];

    #[inline]
    fn index(&self, y: usize) -> &[u8] {
        &self.cells[y.saturating_mul(self.width)..][..self.width]
    }
}

impl IndexMut<usize> for ByteGrid {
    #[inline]
    fn index_mut(&mut self, y: usize) -> &mut [u8] {
        &mut self.cells[y.saturating_mul(self.width)..][..self.width]
    }
}

impl Writable for ByteGrid {
    fn write(&self, out: &mut Output) {
        for (y, row) in self.rows().enumerate() {
            if y > 0 {
                out.put('\n');
            }
            out.bytes(row);
        }
    }
}
