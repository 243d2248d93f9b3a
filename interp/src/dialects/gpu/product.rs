//! What a tensor core computes: `A * B + C`.

use referee_ir::float::Format;
use referee_ir::{Type, TypeKind};

use super::fragment::Fragment;
use crate::decode::Decoder;
use crate::exec::{Member, Slot};
use crate::fault::well_formed;
use crate::scalar::{FloatOp, Freedom, Kernel, Latitude};
use crate::{Fault, Result, Undefined, Word};

/// The low bits of an f32 that tf32 lacks.
const BELOW_TF32: u64 = (1 << 13) - 1;

/// How the bits of an element are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Signed(u32),
    Unsigned(u32),
    Float(Format),
    /// An f32 whose low bits are ignored.
    Tf32,
    /// An f32 whose low bits may be ignored.
    F32OrTf32,
}

impl Element {
    pub fn of(ty: &Type) -> Result<Element> {
        match *ty.kind() {
            TypeKind::Integer { width: width @ 1..=32, .. } if ty.is_unsigned() => Ok(Element::Unsigned(width)),
            TypeKind::Integer { width: width @ 1..=32, .. } => Ok(Element::Signed(width)),
            TypeKind::Float(format) if format.width() <= 64 => Ok(Element::Float(format)),
            _ => Err(Fault::unsupported(format_args!("a matrix of {ty}"))),
        }
    }

    pub fn width(self) -> u32 {
        match self {
            Element::Signed(width) | Element::Unsigned(width) => width,
            Element::Float(format) => format.width(),
            Element::Tf32 | Element::F32OrTf32 => 32,
        }
    }

    fn is_integer(self) -> bool {
        matches!(self, Element::Signed(_) | Element::Unsigned(_))
    }

    fn integer(self, word: Word) -> i128 {
        if let Element::Signed(width) = self { word.signed(width).into() } else { word.bits.into() }
    }

    fn float(self, word: Word, may_drop_bits: bool) -> f64 {
        match self {
            Element::Float(format) => format.to_f64(word.bits.into()),
            _ if f32::from_bits(word.bits as u32).is_nan() => f64::NAN,
            Element::F32OrTf32 if !may_drop_bits => f32::from_bits(word.bits as u32).into(),
            _ => f32::from_bits((word.bits & !BELOW_TF32) as u32).into(),
        }
    }
}

/// A matrix in registers, and how to read it.
pub struct Operand {
    pub fragment: Fragment,
    pub element: Element,
}

/// Says which two of each four elements in a row of A are given.
#[derive(Clone, Copy)]
pub struct Sparsity {
    /// 32 bits in each lane: two for each of 16 elements.
    pub places: Slot,
    /// Which lanes of each four count, if not all are needed.
    pub selector: usize,
}

impl Sparsity {
    /// How many lanes of each four have places for a 16-row `a`.
    fn lanes(self, a: &Fragment) -> Option<usize> {
        let lanes = a.columns / 8;
        let is_known = a.rows == 16 && matches!((a.width, a.columns), (16, 8 | 16) | (8, 16 | 32));
        (is_known && self.selector < 4 / lanes && matches!(self.places.len, 1 | 2)).then_some(lanes)
    }

    /// For each given element in `row` of `a`, its column in the whole matrix.
    fn columns(self, a: &Fragment, warp: &[Member], row: usize) -> Result<Vec<usize>> {
        let first_lane = row % 8 * 4 + self.selector * (a.columns / 8);
        let place = |at: usize| {
            // For halves, a lane has places in both of its rows. For bytes, the rows have lanes of their own.
            let (lane, field) =
                if a.width == 16 { (at / 8, row / 8 * 8 + at % 8) } else { (at / 16 * 2 + row / 8, at % 16) };
            let words = &warp[first_lane + lane].frame[self.places];
            let per_word = 16 / words.len();
            let bits = words[field / per_word].require("the metadata")?;
            Ok(at / 2 * 4 + (bits >> (2 * (field % per_word)) & 3) as usize)
        };
        let columns = (0..a.columns).map(place).collect::<Result<Vec<_>>>()?;
        match columns.chunks(2).all(|pair| pair[0] != pair[1]) {
            true => Ok(columns),
            false => Err(Undefined::Rule("the metadata puts two elements in one place").into()),
        }
    }
}

struct Product {
    /// A, B and C.
    operands: [Operand; 3],
    result: Operand,
    saturates: bool,
    /// One step of a float sum, if the run explores the order and rounding of the steps.
    open_step: Option<Kernel>,
}

/// The sum of `c` and the products of row `i` of `a` and column `j` of `b`, for each `i` and `j`.
fn multiply<T: Copy>([a, b, mut c]: [Vec<T>; 3], [k, n]: [usize; 2], step: impl Fn(T, T, T) -> T) -> Vec<T> {
    for (row, sums) in a.chunks(k).zip(c.chunks_mut(n)) {
        for (&left, line) in row.iter().zip(b.chunks(n)) {
            sums.iter_mut().zip(line).for_each(|(sum, &right)| *sum = step(left, right, *sum));
        }
    }
    c
}

impl Product {
    fn read<T>(&self, matrices: &[Vec<Word>; 3], number: impl Fn(Element, Word) -> T) -> [Vec<T>; 3] {
        std::array::from_fn(|at| matrices[at].iter().map(|&word| number(self.operands[at].element, word)).collect())
    }

    /// Integers are summed exactly, then wrapped or clamped. Floats are summed as doubles, then rounded once.
    fn compute(&self, latitude: &mut Latitude, matrices: [Vec<Word>; 3]) -> Result<Vec<Word>> {
        let sizes @ [k, n] = [self.operands[0].fragment.columns, self.operands[1].fragment.columns];
        let mut result: Vec<Word> = match self.result.element {
            Element::Float(format) => {
                let may_drop_bits = latitude.coin();
                let numbers = self.read(&matrices, |element, word| element.float(word, may_drop_bits));
                let round = |&value: &f64| format.from_f64(value).map_or(Word::POISON, |bits| Word::new(bits as u64));
                match &self.open_step {
                    None => multiply(numbers, sizes, f64::mul_add).iter().map(round).collect(),
                    Some(step) => {
                        let [a, b, mut sums]: [Vec<Word>; 3] = numbers.map(|all| all.iter().map(round).collect());
                        for (row, sums) in a.chunks(k).zip(sums.chunks_mut(n)) {
                            for (&left, line) in row.iter().zip(b.chunks(n)) {
                                step.apply(latitude, [&vec![left; n], line, &Vec::from(&*sums)], sums)?;
                            }
                        }
                        sums
                    }
                }
            }
            element => {
                let (width, sums) =
                    (element.width(), multiply(self.read(&matrices, Element::integer), sizes, |a, b, c| a * b + c));
                let fit =
                    |sum: i128| if self.saturates { sum.clamp(-1 << (width - 1), (1 << (width - 1)) - 1) } else { sum };
                sums.into_iter().map(|sum| Word::new(fit(sum) as u64).truncated(width)).collect()
            }
        };
        if matrices.iter().flatten().any(|word| !word.is_defined()) {
            let taints = multiply(matrices, sizes, |a, b, c| Word::taint([a, b, c]).unwrap_or(Word::ZERO));
            for (word, taint) in result.iter_mut().zip(taints).filter(|(_, taint)| !taint.is_defined()) {
                *word = taint.truncated(self.result.element.width());
            }
        }
        Ok(result)
    }
}

/// Emits `result = A * B + C` for a warp. An integer result that does not fit wraps, unless it `saturates`.
pub fn multiply_accumulate(
    d: &mut Decoder,
    operands: [Operand; 3],
    result: Operand,
    saturates: bool,
    sparsity: Option<Sparsity>,
) -> Result<()> {
    let shape = |operand: &Operand| [operand.fragment.rows, operand.fragment.columns];
    let [[m, k], [depth, n], sums] = operands.each_ref().map(shape);
    if sparsity.is_some_and(|it| it.lanes(&operands[0].fragment).is_none()) {
        return Err(Fault::unsupported("a sparse matrix of this shape or type"));
    }
    well_formed(
        depth == k << usize::from(sparsity.is_some()) && sums == [m, n] && shape(&result) == sums,
        "matrices whose shapes fit",
    )?;
    let is_integer = result.element.is_integer();
    well_formed(operands.iter().all(|it| it.element.is_integer() == is_integer), "only integers or only floats")?;
    let open_step = match result.element {
        Element::Float(format) if d.program.options.explore => {
            Some(d.float_kernel(FloatOp::MulAdd, format, Freedom::REORDER | Freedom::CONTRACT)?)
        }
        Element::Tf32 | Element::F32OrTf32 => return Err(Fault::unsupported("a sum in tf32")),
        _ => None,
    };
    let product = Product { operands, result, saturates, open_step };
    d.whole_warp(move |machine, warp| {
        machine.spend((m * n * k) as u64)?;
        let matrices = product.operands.each_ref().map(|operand| operand.fragment.gather(warp));
        let matrix = match sparsity {
            None => product.compute(&mut machine.latitude, matrices)?,
            Some(sparsity) => {
                let ([a, b, c], mut matrix) = (matrices, Vec::new());
                for (row, (factors, sums)) in a.chunks(k).zip(c.chunks(n)).enumerate() {
                    let columns = sparsity.columns(&product.operands[0].fragment, warp, row)?;
                    let lines = columns.into_iter().flat_map(|column| &b[column * n..][..n]).copied().collect();
                    matrix.extend(product.compute(&mut machine.latitude, [factors.into(), lines, sums.into()])?);
                }
                matrix
            }
        };
        product.result.fragment.scatter(warp, &matrix);
        Ok(())
    })
}
