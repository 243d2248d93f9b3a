//! Decoded code. The commonest scalar operations have instructions of their own; all else is a closure.

use referee_ir::affine::AffineOperator;
use referee_ir::{OpId, SymbolId, ValueId};
use rustc_hash::FxHashMap;

use super::{Collective, Frame, Machine, Place, Slot};
use crate::scalar::{FloatOp, IntFlags, IntFn, IntPredicate};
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
}

pub type Closure = Box<dyn Fn(&mut Machine, &mut Frame) -> Result<()> + Send + Sync>;

/// Integer instructions carry their width.
pub enum Instr {
    Copy {
        from: u32,
        to: u32,
    },
    CopyRun {
        from: Slot,
        to: Slot,
    },
    Add(Operands, u32),
    Sub(Operands, u32),
    Mul(Operands, u32),
    And(Operands, u32),
    Or(Operands, u32),
    Xor(Operands, u32),
    Shl(Operands, u32),
    ShrS(Operands, u32),
    ShrU(Operands, u32),
    DivS(Operands, u32),
    DivU(Operands, u32),
    RemS(Operands, u32),
    RemU(Operands, u32),
    Affine(Operands, u32, AffineOperator),
    CheckedAdd(Operands, u32, IntFlags),
    CheckedMul(Operands, u32, IntFlags),
    Compare(Operands, u32, IntPredicate),
    Truncate {
        from: u32,
        out: u32,
        to: u32,
    },
    Int(Operands, Box<IntFn>),
    AddF32(Operands),
    MulF32(Operands),
    F32(Operands, FloatOp),
    F64(Operands, FloatOp),
    Select {
        condition: u32,
        operands: Operands,
    },
    /// Reads `out` from the address in `a`, or stores `b` there.
    Load {
        operands: Operands,
        width: u32,
        align: u32,
    },
    Store {
        operands: Operands,
        width: u32,
        align: u32,
    },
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

/// A one-word element of a memref, and the word that is loaded or stored.
pub struct Element {
    pub memref: u32,
    pub indices: Box<[u32]>,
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

impl Instr {
    pub fn labels(&mut self) -> impl Iterator<Item = &mut Label> {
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
    pub fn output(&mut self) -> Option<&mut u32> {
        use Instr::*;
        match self {
            Add(operands, _)
            | Sub(operands, _)
            | Mul(operands, _)
            | And(operands, _)
            | Or(operands, _)
            | Xor(operands, _)
            | Shl(operands, _)
            | ShrS(operands, _)
            | ShrU(operands, _)
            | DivS(operands, _)
            | DivU(operands, _)
            | RemS(operands, _)
            | RemU(operands, _)
            | CheckedAdd(operands, ..)
            | CheckedMul(operands, ..)
            | Int(operands, _)
            | AddF32(operands)
            | MulF32(operands)
            | F32(operands, _)
            | F64(operands, _)
            | Select { operands, .. } => Some(&mut operands.out),
            _ => None,
        }
    }
}
