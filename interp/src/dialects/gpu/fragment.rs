//! How the lanes of a warp hold a matrix between them.

use referee_ir::ValueId;

use crate::decode::Decoder;
use crate::exec::{Member, Scope, WARP_SIZE};
use crate::fault::check_equal;
use crate::{Fault, Machine, Result, ScalarType, Word};

/// The most elements that a matrix may have.
const LARGEST_MATRIX: usize = 1 << 16;

/// Which lane holds which element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    /// Nobody may rely on it. Each lane has an equal run of the row-major elements, repeated to fill its registers.
    Opaque,
    /// The operands of PTX's `mma.sync`, which are cut into tiles of 8 lines by 4 registers.
    /// Four lanes share each line of a tile.
    A,
    B,
    C,
}

/// Some bits of a word of a frame.
#[derive(Clone, Copy)]
struct Field {
    word: usize,
    shift: u32,
}

/// The registers in which each lane holds its part of a matrix.
pub struct Fragment {
    pub rows: usize,
    pub columns: usize,
    /// The bits of an element.
    pub width: u32,
    fields: Vec<Field>,
    /// For each lane and field, the element's place in row-major order.
    positions: Vec<usize>,
}

impl Arrangement {
    /// The row and column of a lane's element number `index`.
    pub fn place(self, [rows, columns]: [usize; 2], width: u32, lane: usize, index: usize) -> [usize; 2] {
        let per_register = (32 / width as usize).max(1);
        let (line, register) = (lane / 4, index / per_register);
        let along = |tile: usize| (tile * 4 + lane % 4) * per_register + index % per_register;
        match self {
            Arrangement::Opaque => {
                let run = (rows * columns).div_ceil(WARP_SIZE);
                let position = (lane * run + index % run) % (rows * columns);
                [position / columns, position % columns]
            }
            Arrangement::A => [line + 8 * (register % rows.div_ceil(8)), along(register / rows.div_ceil(8))],
            Arrangement::B => [along(register), line],
            Arrangement::C => [line + 8 * (index / 2), lane % 4 * 2 + index % 2],
        }
    }
}

impl Fragment {
    /// A matrix of `width`-bit elements, which lie in `values` one after another, lowest bits first.
    pub fn new(d: &Decoder, values: &[ValueId], shape: [usize; 2], width: u32, how: Arrangement) -> Result<Fragment> {
        let [rows, columns] = shape;
        let unknown = || Fault::unsupported(format_args!("these registers for a {rows}x{columns} matrix"));
        let size = rows.checked_mul(columns).filter(|size| (1..=LARGEST_MATRIX).contains(size)).ok_or_else(unknown)?;
        let mut fields = Vec::new();
        for &value in values {
            let widths = d.layout(d.ty(value))?.scalars().into_iter().flat_map(ScalarType::word_widths);
            for (word, bits) in d.slot(value)?.range().zip(widths) {
                if !bits.is_multiple_of(width) {
                    return Err(unknown());
                }
                let field = |shift| Field { word, shift };
                fields.extend((0..bits).step_by(width as usize).map(field));
            }
        }
        let held = fields.len() * WARP_SIZE;
        if held < size || (held > size && how != Arrangement::Opaque) {
            return Err(unknown());
        }
        let position = |at: usize| {
            let [row, column] = how.place(shape, width, at / fields.len(), at % fields.len());
            (row < rows && column < columns).then_some(row * columns + column).ok_or_else(unknown)
        };
        let positions = (0..held).map(position).collect::<Result<_>>()?;
        Ok(Fragment { rows, columns, width, fields, positions })
    }

    /// The whole matrix, in row-major order. Of an element that is held twice, the first counts.
    pub fn gather(&self, warp: &[Member]) -> Vec<Word> {
        let mut matrix = vec![Word::UNDEFINED; self.rows * self.columns];
        for (member, positions) in warp.iter().zip(self.positions.chunks(self.fields.len())).rev() {
            for (field, &position) in self.fields.iter().zip(positions).rev() {
                let word = member.frame.words[field.word];
                let shifted = Word { bits: word.bits >> field.shift, unknown: word.unknown >> field.shift };
                matrix[position] = if word.is_poison() { word } else { shifted.truncated(self.width) };
            }
        }
        matrix
    }

    /// Reads the matrix from the `addresses` of its elements.
    pub fn load(&self, machine: &mut Machine, addresses: &[u64], warp: &mut [Member]) -> Result<()> {
        let words = addresses.iter().map(|&address| machine.memory.load_word(address, self.width));
        self.scatter(warp, &words.collect::<Result<Vec<_>>>()?);
        machine.spend(addresses.len() as u64)
    }

    pub fn store(&self, machine: &mut Machine, addresses: &[u64], warp: &[Member]) -> Result<()> {
        machine.spend(addresses.len() as u64)?;
        let mut elements = addresses.iter().zip(self.gather(warp));
        elements.try_for_each(|(&address, word)| machine.memory.store_word(address, self.width, word))
    }

    pub fn scatter(&self, warp: &mut [Member], matrix: &[Word]) {
        for (member, positions) in warp.iter_mut().zip(self.positions.chunks(self.fields.len())) {
            for (field, &position) in self.fields.iter().zip(positions) {
                let (word, element) = (&mut member.frame.words[field.word], matrix[position]);
                if element.is_poison() {
                    *word = element;
                } else if field.shift == 0 {
                    *word = element.truncated(self.width);
                } else if !word.is_poison() {
                    let element = element.truncated(self.width);
                    word.bits |= element.bits << field.shift;
                    word.unknown |= element.unknown << field.shift;
                }
            }
        }
    }
}

impl Decoder<'_> {
    /// A collective operation that needs all 32 lanes of a warp.
    pub fn whole_warp(
        &mut self,
        run: impl Fn(&mut Machine, &mut [Member]) -> Result<()> + Send + Sync + 'static,
    ) -> Result<()> {
        self.collective(Scope::Subgroup, move |machine, warp| {
            check_equal("the number of lanes", WARP_SIZE as i64, warp.len() as i64)?;
            run(machine, warp)
        })
    }
}
