//! The memory of a triangle: from the allocator if it is small, and else pages of its own.

use memmap2::MmapMut;
use sneath_error::{Cause, Error, ErrorKind, Result};
use sneath_machine::memory;

use crate::Cell;

/// Up to this size, the allocator's used memory is cheaper than asking the system for pages.
const MOST_HEAP_BYTES: u64 = 1 << 20;

/// The cause of a refusal to make a matrix that would not fit in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TooBig {
    /// The bytes that it needs.
    pub needed: u64,
    /// The bytes of one cell.
    pub cell_bytes: usize,
}

impl Cause for TooBig {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Memory
    }
}

#[derive(Debug)]
pub(crate) enum Storage<C> {
    Heap(Vec<C>),
    /// Fresh pages are zero and cost nothing until they are written.
    Pages(MmapMut),
}

impl<C: Cell> Storage<C> {
    /// The cells for `size` items.
    pub fn zeros(size: usize) -> Result<Self> {
        let bytes = room_for::<C>(size, 0)?;
        if bytes <= MOST_HEAP_BYTES {
            return Ok(Self::Heap(vec![C::zeroed(); bytes as usize / size_of::<C>()]));
        }
        let pages = MmapMut::map_anon(bytes as usize).map_err(|_| too_big::<C>(size, 0))?;
        // Reading a column touches one page a row, so small pages would thrash the TLB.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(Self::Pages(pages))
    }

    /// Keeps the first cells. Any new ones are zero.
    pub fn resize(&mut self, size: usize) -> Result<()> {
        // A large matrix is moved by its page tables, so that it never exists twice.
        #[cfg(target_os = "linux")]
        if let Self::Pages(pages) = self
            && bytes::<C>(size) > MOST_HEAP_BYTES
        {
            const LARGEST_PAGE: usize = 1 << 16;
            let held = pages.len();
            let bytes = room_for::<C>(size, held as u64)?;
            let anywhere = memmap2::RemapOptions::new().may_move(true);
            // SAFETY: the map is anonymous, so there is no file for it to outgrow.
            #[expect(unsafe_code)]
            let moved = unsafe { pages.remap(bytes as usize, anywhere) };
            moved.map_err(|_| too_big::<C>(size, held as u64))?;
            // An earlier shrinking leaves old cells in the rest of the last page.
            pages.iter_mut().skip(held).take(LARGEST_PAGE).for_each(|byte| *byte = 0);
            return Ok(());
        }
        let mut resized = Self::zeros(size)?;
        let shared = self.cells().len().min(resized.cells().len());
        resized.cells_mut()[..shared].copy_from_slice(&self.cells()[..shared]);
        *self = resized;
        Ok(())
    }

    #[inline(always)]
    pub fn cells(&self) -> &[C] {
        match self {
            Self::Heap(cells) => cells,
            Self::Pages(pages) => bytemuck::cast_slice(pages),
        }
    }

    #[inline(always)]
    pub fn cells_mut(&mut self) -> &mut [C] {
        match self {
            Self::Heap(cells) => cells,
            Self::Pages(pages) => bytemuck::cast_slice_mut(pages),
        }
    }
}

pub(crate) fn bytes<C>(size: usize) -> u64 {
    let pairs = (size as u64).saturating_mul((size as u64).saturating_sub(1)) / 2;
    pairs.saturating_mul(size_of::<C>() as u64)
}

/// The bytes for `size` items, if they are available when `held` of them are taken already.
pub(crate) fn room_for<C>(size: usize, held: u64) -> Result<u64> {
    match memory::shortfall(bytes::<C>(size).saturating_sub(held)) {
        Some(available) => Err(too_big::<C>(size, available + held)),
        None => Ok(bytes::<C>(size)),
    }
}

fn too_big<C>(size: usize, available: u64) -> Error {
    let (needed, cell_bytes) = (bytes::<C>(size), size_of::<C>());
    let [need, have] = [needed, available].map(memory::size);
    let fit = (2.0 * available as f64 / cell_bytes as f64).sqrt() as u64;
    let message =
        format!("{size} taxa need {need} of memory, but {have} is available, enough for {fit}");
    Error::new(message).because(TooBig { needed, cell_bytes })
}
