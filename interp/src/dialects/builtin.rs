//! The `builtin` and `ub` dialects.

use referee_ir::{Operation, Type, TypeKind, ValueId};

use super::cf::unreachable;
use super::scalar_ops::{same_words, uniform};
use crate::decode::Decoder;
use crate::exec::Place;
use crate::table::{OpDef, declaration, op};
use crate::{Fault, Layout, Result, ScalarType, Storage, View, Word};

const LONGEST_ROUND_TRIP: usize = 16;

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    declaration("builtin.module", "Holds functions and globals."),
    op("builtin.unrealized_conversion_cast", "Gives its operands as the types that a lowering carries them in, or back.", cast),
    op("ub.poison", "Gives poison.", |d, op| uniform(d, op, Word::POISON)).poison("Always."),
    op("ub.unreachable", "Marks a point that no run reaches.", unreachable).undefined("Always."),
];

fn cast<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let types = |d: &Decoder<'p>, values: &[ValueId]| values.iter().map(|&value| d.ty(value)).collect::<Vec<_>>();
    let (from, to) = (types(d, &op.operands), types(d, &op.results));
    if super::spirv::casts::unrealized(d, op).unwrap_or_else(|| convert(d, op)).is_ok() {
        return Ok(());
    }
    // A round trip through types whose relation we do not know gives back what went in.
    let earlier = |later: &&'p Operation| {
        d.definition(*later.operands.first()?)
            .filter(|source| source.name == op.name && source.results == later.operands)
    };
    if let Some(source) = std::iter::successors(earlier(&op), earlier)
        .take(LONGEST_ROUND_TRIP)
        .find(|source| types(d, &source.operands) == to)
        && let Ok(places) = d.places(&source.operands)
        && places.iter().all(|place| matches!(place, Place::Words(_)))
    {
        return d.bind_all(&op.results, &places);
    }
    let signature = referee_ir::FunctionType {
        inputs: from.into_iter().cloned().collect(),
        results: to.into_iter().cloned().collect(),
    };
    let fault =
        d.places(&op.operands).err().unwrap_or(Fault::unsupported(format_args!("an unrealized cast {signature}")));
    op.results.iter().for_each(|&result| d.fail_at_use(result, fault.clone()));
    Ok(())
}

fn convert(d: &mut Decoder, op: &Operation) -> Result<()> {
    if let ([from], [to]) = (&op.operands[..], &op.results[..]) {
        let (from, to) = (d.ty(*from), d.ty(*to));
        let is_pointer = |ty| d.layout(ty).is_ok_and(|layout| layout.as_scalar() == Some(ScalarType::Pointer));
        if is_halved(from, to) || is_halved(to, from) {
            return super::llvm::arithmetic::bitcast(d, op);
        }
        match (from.as_memref(), to.as_memref()) {
            (Some(_), None) if to.as_tensor().is_some() && from.element() == to.element() => {
                return super::bufferization::to_tensor(d, op);
            }
            (None, Some(_)) if from.as_tensor().is_some() && from.element() == to.element() => {
                return super::bufferization::to_buffer(d, op);
            }
            (Some(from), Some(to))
                if (is_halved(&from.element, &to.element) || is_halved(&to.element, &from.element))
                    && d.layout(&from.element)?.size == d.layout(&to.element)?.size => {}
            _ if from.as_tensor().is_some()
                && to.as_tensor().is_some()
                && from.element().bit_width() == to.element().bit_width() =>
            {
                return same_words(d, op);
            }
            (Some(from), Some(to))
                if from.element.bit_width() != to.element.bit_width()
                    || d.layout(&from.element)?.size != d.layout(&to.element)?.size =>
            {
                return Err(Fault::unsupported("a change of element"));
            }
            (Some(_), None) if is_pointer(to) && from.shape().is_some() => {
                let aligned = d.operand(op, 0)?.part(1, 1)?;
                return d.alias(op, 0, aligned);
            }
            (None, Some(to)) if to.shape.is_none() && d.layout(from)?.words == 2 => return unranked(d, op),
            (None, Some(_)) if is_pointer(from) => return bare_pointer(d, op),
            _ => {}
        }
    }
    scalar_by_scalar(d, op)
}

/// An unranked memref is a value, so it must outlive the stack memory in which lowered code built its descriptor.
fn unranked(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (descriptor, out) = (d.operand(op, 0)?, d.result(op, 0)?);
    d.emit(move |machine, frame| {
        let words = [frame[descriptor][0], frame[descriptor][1]];
        if let Ok(view) = View::read(&words, &mut machine.memory) {
            frame.set_words(out, view.unranked_words(&mut machine.memory)?);
            return Ok(());
        }
        // A lowering may fill the descriptor in after the cast, so that very memory has to last.
        if let Some(entry) = frame.stack.iter_mut().find(|entry| **entry == words[1].bits) {
            *entry = machine.memory.allocate(0, 1, Storage::Stack)?;
        }
        frame.set_words(out, words);
        Ok(())
    })
}

/// Whether `pairs` is what wide integer emulation makes of `wide`.
fn is_halved(wide: &Type, pairs: &Type) -> bool {
    let width = |ty: &Type| if let TypeKind::Integer { width, .. } = ty.element().kind() { Some(*width) } else { None };
    let shape = wide.as_vector().map_or(&[][..], |vector| &vector.shape);
    wide.as_memref().is_none()
        && wide.as_tensor().is_none()
        && pairs.as_vector().is_some_and(|pairs| pairs.shape.split_last() == Some((&2, shape)))
        && width(pairs).is_some_and(|half| width(wide) == Some(2 * half))
}

fn bare_pointer(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ty = d.result_type(op, 0)?;
    let (shape, layout) = ty
        .static_shape()
        .zip(ty.as_memref().and_then(|memref| memref.strided_layout()))
        .ok_or_else(|| Fault::unsupported("no shape"))?;
    let (pointer, out) = (d.operand(op, 0)?, d.result(op, 0)?);
    let mut view = View::contiguous(0, &shape);
    view.adopt(&layout);
    d.emit(move |_, frame| {
        let pointer = frame.word(pointer);
        frame.set_words(out, [pointer; 2].into_iter().chain(view.words().skip(2)));
        Ok(())
    })
}

/// Both sides hold the same scalars in the same order, up to the width of `index`.
fn scalar_by_scalar(d: &mut Decoder, op: &Operation) -> Result<()> {
    let sources = d.slots(&op.operands)?;
    let layouts = |values: &[ValueId]| values.iter().map(|&value| d.layout(d.ty(value))).collect::<Result<Vec<_>>>();
    let (from, to) = (layouts(&op.operands)?, layouts(&op.results)?);
    let words = |layouts: &[Layout]| layouts.iter().map(|layout| layout.words).sum::<usize>();
    let unrelated = || Fault::unsupported("unrelated types");
    if words(&from) != words(&to) {
        return Err(unrelated());
    }
    let [from, to] = [from, to].map(|layouts| layouts.iter().flat_map(Layout::scalars).collect::<Vec<_>>());
    let is_opaque = |scalar: &ScalarType| *scalar == ScalarType::Opaque;
    let carrier =
        |(from, to): (&ScalarType, &ScalarType)| from.carrier(*to).filter(|_| is_opaque(from) == is_opaque(to));
    let carriers = from.iter().zip(&to).map(carrier).collect::<Option<Vec<_>>>().ok_or_else(unrelated)?;
    let is_plain = from.iter().zip(&to).all(|(from, to)| from.width() == to.width());
    let all = match sources[..] {
        [only] if is_plain => only,
        _ => {
            let all = d.temporary(sources.iter().map(|slot| slot.len as usize).sum())?;
            let per_word: Vec<_> = carriers
                .into_iter()
                .zip(from)
                .flat_map(|(carry, scalar)| std::iter::repeat_n(carry, scalar.words()))
                .collect();
            d.emit(move |_, frame| {
                let (inputs, out) = frame.split(all);
                let words = sources.iter().flat_map(|&slot| &inputs[slot]);
                out.iter_mut().zip(words).zip(&per_word).for_each(|((out, &word), carry)| *out = carry(word));
                Ok(())
            })?;
            all
        }
    };
    op.results.iter().try_fold(0, |first, &result| {
        let words = d.layout(d.ty(result))?.words;
        d.bind(result, Place::Words(all.part(first, words)?)).map(|()| first + words)
    })?;
    Ok(())
}
