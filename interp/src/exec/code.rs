//! Decoded code. Control flow and operations on one-word scalars have instructions of their own; all else is a closure.

use referee_ir::affine::AffineOperator;
use referee_ir::{OpId, SymbolId, ValueId};
use rustc_hash::FxHashMap;

use super::chain::Entry;
use super::{Collective, Frame, Machine, Place, Slot};
use crate::scalar::{Basic, IntFlags, Kernel};
use crate::{Fault, Result};

/// A jump target: a number that the decoder hands out, then the index of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub u32);

/// The words that an operation on one-word scalars reads and writes.
#[derive(Clone, Copy)]
pub struct Operands {
    pub a: u32,
    pub b: u32,
    pub out: u32,
    /// The bits of `b`, if it is a defined constant.
    pub constant_b: Option<u64>,
}

/// Any kernel on one-word scalars. Operands that it lacks repeat the first.
#[derive(Clone)]
pub struct Scalar {
    pub kernel: Kernel,
    pub operands: [u32; 3],
    pub out: u32,
}

pub type Closure = Box<dyn Fn(&mut Machine, &mut Frame) -> Result<()> + Send + Sync>;

pub enum Instr {
    Copy {
        from: u32,
        to: u32,
    },
    CopyRun {
        from: Slot,
        to: Slot,
    },
    Basic(Operands, Basic),
    /// With the width of `index`.
    Affine(Operands, u32, AffineOperator),
    Scalar(Box<Scalar>),
    Select {
        condition: u32,
        operands: Operands,
    },
    Load(PointerAccess),
    Store(PointerAccess),
    Address(Box<Address>),
    LoadElement(Box<Element>),
    StoreElement(Box<Element>),
    Jump(Label),
    /// Jumps if the condition is `when`.
    Branch {
        condition: u32,
        when: bool,
        target: Label,
    },
    Switch {
        value: Slot,
        cases: Box<[(Box<[crate::Word]>, Label)]>,
    },
    /// Counts the trips of a loop, and jumps past it if there are none.
    EnterLoop(Box<Counter>, Label),
    NextTrip {
        variable: u32,
        step: u32,
        trips: u32,
        width: u32,
        body: Label,
    },
    Call(Box<Call>),
    Return(Box<[Place]>),
    Closure(Closure),
    /// Suspends the GPU thread until the others come.
    Wait(Box<Collective>),
    Fail(Fault),
    /// The end of a [`Body`].
    End,
}

/// `base + offset + sum(index * scale)`, as `llvm.getelementptr` computes it.
pub struct Address {
    pub base: u32,
    pub offset: i64,
    /// The word, width and scale of each index.
    pub terms: Box<[(u32, u32, i64)]>,
    pub in_bounds: bool,
    pub flags: IntFlags,
    pub out: u32,
}

/// The word that holds an address, and the word that is loaded or stored there.
#[derive(Clone, Copy)]
pub struct PointerAccess {
    pub pointer: u32,
    pub value: u32,
    pub width: u32,
    pub align: u32,
}

/// A one-word element of a memref, and the word that is loaded or stored.
pub struct Element {
    pub memref: u32,
    pub indices: Box<[u32]>,
    /// The sizes, if the memref is known to be a whole row-major allocation of them.
    pub dense_sizes: Option<Box<[i64]>>,
    pub width: u32,
    pub size: u64,
    pub value: u32,
}

pub struct Counter {
    pub lower: Slot,
    pub upper: Slot,
    pub step: Slot,
    pub variable: Slot,
    pub trips: Slot,
    pub width: u32,
    pub unsigned: bool,
}

pub enum Callee {
    Direct(SymbolId),
    /// The slot holds a function's address.
    Indirect(Slot),
}

pub struct Call {
    pub callee: Callee,
    pub arguments: Vec<Place>,
    pub results: Vec<Place>,
}

#[derive(Default)]
pub struct Code {
    pub instructions: Vec<Instr>,
    /// The operation that each instruction came from.
    pub ops: Vec<OpId>,
    pub(super) entries: Vec<Entry>,
}

/// A region that a closure runs as often as it likes, in the frame of its function.
pub struct Body {
    pub code: Code,
    pub arguments: Vec<Place>,
    /// Where the yielded values are after a run.
    pub results: Vec<Place>,
}

pub struct Function {
    pub code: Code,
    pub arguments: Vec<Place>,
    /// A frame with the constants in place.
    pub template: Frame,
    /// Where each operation's operands are, for reports.
    pub operands: FxHashMap<OpId, Box<[ValueId]>>,
    pub places: FxHashMap<ValueId, Result<Place>>,
}

impl Label {
    /// Only a jump backwards costs steps: as many as the instructions that it will run again.
    #[inline(always)]
    pub(super) fn cost_from(self, jump: u32) -> u64 {
        (jump + 1).saturating_sub(self.0).into()
    }
}

impl Code {
    /// Makes it ready to run, given the instruction that each label stands before.
    pub fn finish(&mut self, labels: &[u32]) {
        self.instructions.iter_mut().flat_map(Instr::labels).for_each(|label| label.0 = labels[label.0 as usize]);
        self.entries.resize_with(self.instructions.len(), Entry::default);
    }
}

impl Instr {
    fn labels(&mut self) -> impl Iterator<Item = &mut Label> {
        let (one, many) = match self {
            Instr::Jump(target)
            | Instr::Branch { target, .. }
            | Instr::EnterLoop(_, target)
            | Instr::NextTrip { body: target, .. } => (Some(target), &mut [][..]),
            Instr::Switch { cases, .. } => (None, &mut cases[..]),
            _ => (None, &mut [][..]),
        };
        one.into_iter().chain(many.iter_mut().map(|(_, target)| target))
    }

    /// The word that it writes, if it writes one and does so after all its reads.
    pub fn output(&self) -> Option<u32> {
        match self {
            Instr::Basic(operands, _) | Instr::Affine(operands, ..) | Instr::Select { operands, .. } => {
                Some(operands.out)
            }
            Instr::Copy { to, .. } => Some(*to),
            Instr::Scalar(scalar) => Some(scalar.out),
            Instr::Address(address) => Some(address.out),
            Instr::Load(access) => Some(access.value),
            Instr::LoadElement(element) => Some(element.value),
            _ => None,
        }
    }

    /// Makes arithmetic that writes the word `from` write `to` instead, and says whether this is such.
    pub fn redirect(&mut self, from: u32, to: u32) -> bool {
        let (Instr::Basic(operands, _) | Instr::Select { operands, .. }) = self else { return false };
        let writes = operands.out == from;
        if writes {
            operands.out = to;
        }
        writes
    }
}
