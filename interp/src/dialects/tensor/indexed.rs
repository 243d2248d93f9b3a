//! Gathers and scatters: slices at the coordinates that a tensor lists.

use referee_ir::Operation;
use rustc_hash::FxHashSet;

use super::operands::TensorResult;
use super::shapes::numbers;
use super::slices::block_of;
use crate::decode::Decoder;
use crate::fault::{OrMalformed, check_equal, check_index, check_same_shape};
use crate::{Indices, Packed, Result, Shape, Tensor, Undefined, View, Word};

type Reader = Box<dyn Fn(&Tensor) -> Result<Indices> + Send + Sync>;

struct Coordinates {
    /// The dimensions that a coordinate indexes. A slice spans the others whole.
    axes: Vec<usize>,
    /// Whether the list of slices has those dimensions, with size one.
    keeps_axes: bool,
    are_unique: bool,
    read: Reader,
}

impl Coordinates {
    /// The coordinates are the last operand, after the tensor that they index.
    fn new(d: &Decoder, op: &Operation, axes: &str, last: usize, slices_rank: usize) -> Result<Coordinates> {
        let (rank, list_rank) = (d.rank(d.operand_value(op, last - 1)?)?, d.rank(d.operand_value(op, last)?)?);
        let axes = op.integers(axes).map(|axes| axes.into_iter().map(|axis| axis as usize).collect::<Vec<_>>());
        let axes = axes.filter(|axes| list_rank > 0 && !axes.is_empty() && axes.iter().all(|&axis| axis < rank));
        Ok(Coordinates {
            axes: axes.or_malformed("dimensions to index")?,
            keeps_axes: slices_rank + 1 == list_rank + rank,
            are_unique: op.flag("unique"),
            read: Box::new(numbers(d, op, last, "a coordinate")?),
        })
    }

    /// The shape of the list of slices, and the window of each in `tensor`.
    fn slices(&self, tensor: &Tensor, list: &Tensor) -> Result<(Shape, Vec<View>)> {
        let (&length, outer) = list.shape.split_last().or_malformed("a list of coordinates")?;
        check_equal("the length of a coordinate", self.axes.len() as i64, length as i64)?;
        let (numbers, mut sizes, mut seen) = ((self.read)(list)?, tensor.sizes(), FxHashSet::default());
        self.axes.iter().for_each(|&axis| sizes[axis] = 1);
        let windows = numbers.chunks(length).map(|coordinate| {
            let mut corner = vec![0; sizes.len()];
            for (&axis, &index) in self.axes.iter().zip(coordinate) {
                check_index(axis, index, tensor.shape[axis] as i64)?;
                corner[axis] = index;
            }
            if self.are_unique && !seen.insert(coordinate) {
                return Err(Undefined::Rule("a coordinate that is promised to be unique repeats").into());
            }
            Ok(block_of(tensor, &corner, sizes.clone()))
        });
        let kept = (0..sizes.len()).filter(|axis| self.keeps_axes || !self.axes.contains(axis));
        let shape = outer.iter().copied().chain(kept.map(|axis| sizes[axis] as usize)).collect();
        Ok((shape, windows.collect::<Result<_>>()?))
    }
}

pub fn gather(d: &mut Decoder, op: &Operation) -> Result<()> {
    let coordinates = Coordinates::new(d, op, "gather_dims", 1, d.rank(d.result_value(op, 0)?)?)?;
    let (source, list, result) = (d.tensor_operand(op, 0)?, d.tensor_operand(op, 1)?, TensorResult::of(d, op)?);
    d.emit(move |machine, frame| {
        let (source, list) = (frame.tensor(source)?, frame.tensor(list)?);
        let (shape, windows) = coordinates.slices(&source, &list)?;
        let mut words = Packed::filled(Word::ZERO, machine.reserve(&shape, result.element_words)?);
        let length = words.len() / windows.len().max(1);
        for (at, window) in windows.iter().enumerate() {
            source.copy_out(window, &mut words, at * length, result.element_words)?;
        }
        result.set(frame, Tensor { shape, words })
    })
}

pub fn scatter(d: &mut Decoder, op: &Operation) -> Result<()> {
    let coordinates = Coordinates::new(d, op, "scatter_dims", 2, d.rank(d.operand_value(op, 0)?)?)?;
    let (source, target, list) = (d.tensor_operand(op, 0)?, d.tensor_operand(op, 1)?, d.tensor_operand(op, 2)?);
    let result = TensorResult::of(d, op)?;
    d.emit(move |machine, frame| {
        let (source, mut target, list) = (frame.tensor(source)?, frame.tensor(target)?, frame.tensor(list)?);
        let (shape, windows) = coordinates.slices(&target, &list)?;
        check_same_shape(&shape, &source.shape)?;
        machine.spend(source.words.len() as u64)?;
        let (changed, length) = (machine.unshared(&mut target)?, source.words.len() / windows.len().max(1));
        for (at, window) in windows.iter().enumerate() {
            changed.paste(window, &source.words, at * length, result.element_words)?;
        }
        result.set(frame, target)
    })
}
