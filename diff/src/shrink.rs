//! Makes a witness small and plain, while it still shows the same pass at fault.

use referee_interp::{Packed, ScalarType, View, Word, Words, for_each_index};

use crate::inputs::{Alias, Input, dense_placement};
use crate::port::{Datum, Port};

/// Elements are simplified one by one only in values of at most this many words.
const MOST_WORDS_SINGLY: usize = 64;

/// Simpler numbers to try in place of `words`, simplest first.
fn simpler(scalar: ScalarType, words: &[Word]) -> Vec<Words> {
    let bits = Word::join(words);
    let candidates: Vec<u128> = match scalar {
        _ if words.len() > 2 => return vec![vec![Word::ZERO; words.len()].into()],
        ScalarType::Float(format) => {
            let value = format.to_f64(bits);
            let rounded = (0..8).filter_map(|digits| format!("{value:.digits$e}").parse().ok());
            [0.0, 1.0, 2.0, -1.0].into_iter().chain(rounded).filter_map(|value| format.from_f64(value)).collect()
        }
        _ => {
            let shift = 128 - scalar.width();
            let value = (bits << shift) as i128 >> shift;
            let lower = (0..scalar.width())
                .rev()
                .step_by(1 + scalar.width() as usize / 32)
                .map(|bit| value - value.signum() * ((value.unsigned_abs() >> 1).min(1 << bit) as i128));
            let all = [0, 1, 2, -1]
                .into_iter()
                .chain((2..scalar.width().min(33) - 1).map(|bit| 1 << bit))
                .chain([value.wrapping_abs()])
                .chain((1..scalar.width()).rev().step_by(4).map(|bits| value >> bits))
                .chain(lower);
            all.filter(|other| (other.unsigned_abs(), *other < 0) < (value.unsigned_abs(), value < 0))
                .map(|other| (other << shift) as u128 >> shift)
                .collect()
        }
    };
    let to_words = |bits| {
        let mut out: Words = words.into();
        Word::split(bits, &mut out);
        out
    };
    let mut candidates: Vec<Words> = candidates.into_iter().take_while(|&other| other != bits).map(to_words).collect();
    candidates.dedup();
    candidates
}

/// `datum` with each dynamic size that equals `from` cut to `to`.
fn cropped(port: &Port, datum: &Datum, from: usize, to: usize) -> Datum {
    let is_cut =
        |axis: usize| datum.shape[axis] == from && port.shape.as_ref().is_none_or(|shape| shape[axis].is_none());
    let shape: referee_interp::Shape =
        (0..datum.shape.len()).map(|axis| if is_cut(axis) { to } else { datum.shape[axis] }).collect();
    if shape == datum.shape {
        return datum.clone();
    }
    let (strides, size) = (View::row_major_strides(&datum.view().sizes), port.element.words);
    let (mut words, mut done) = (Packed::filled(Word::ZERO, shape.iter().product::<usize>() * size), 0);
    let Ok(()) = for_each_index::<std::convert::Infallible>(&shape, |index| {
        let position: i64 = index.iter().zip(&strides).map(|(index, stride)| index * stride).sum();
        words.write(done, 1, &port.element_of(datum, position as usize));
        done += size;
        Ok(())
    });
    Datum { shape, words, placement: datum.placement.clone() }
}

/// `1, 2, 3, ...` or all zeros, in the shape of `datum`.
fn plain(port: &Port, datum: &Datum, is_counting: bool) -> Datum {
    let mut plain = Datum { words: Packed::filled(Word::ZERO, datum.words.len()), ..datum.clone() };
    for (number, (scalar, start)) in (1..).zip(port.scalars_in(datum.words.len())).filter(|_| is_counting) {
        let mut words = plain.scalar(scalar, start);
        match scalar {
            ScalarType::Float(format) => Word::split(format.from_f64(number as f64).unwrap_or(0), &mut words),
            _ => words[0] = Word::new(number).truncated(scalar.width().min(64)),
        }
        plain.words.write(start, 1, &words);
    }
    plain
}

/// `fails` is asked about each candidate. It says no to all once it has had enough.
pub(crate) fn shrink(ports: &[Port], mut best: Input, fails: &mut dyn FnMut(&Input) -> bool) -> Input {
    let mut attempt = |best: &mut Input, change: &dyn Fn(&mut Input)| {
        let mut candidate = best.clone();
        change(&mut candidate);
        let is_better = (&candidate.data, &candidate.aliases) != (&best.data, &best.aliases) && fails(&candidate);
        if is_better {
            *best = candidate;
        }
        is_better
    };
    attempt(&mut best, &|input| input.aliases.clear());
    let mut sizes: Vec<_> = best.data.iter().flat_map(|datum| datum.shape.clone()).collect();
    sizes.sort_unstable();
    sizes.dedup();
    for from in sizes {
        let crop = |input: &mut Input, to| {
            input.data = ports.iter().zip(&input.data).map(|(port, datum)| cropped(port, datum, from, to)).collect()
        };
        (1..from.min(9)).any(|to| attempt(&mut best, &|input| crop(input, to)));
    }
    let aliases = best.aliases.clone();
    for (index, port) in ports.iter().enumerate().filter(|&(index, _)| Alias::target(&aliases, index).is_none()) {
        attempt(&mut best, &|input| input.data[index].placement = dense_placement(port, &input.data[index].shape));
        let is_plain = |best: &Input, is_counting| best.data[index] == plain(port, &best.data[index], is_counting);
        let words = best.data[index].words.len();
        if words > port.element.words
            && [false, true].into_iter().any(|counting| {
                is_plain(&best, counting)
                    || attempt(&mut best, &|input| input.data[index] = plain(port, &input.data[index], counting))
            })
        {
            continue;
        }
        for (scalar, start) in port.scalars_in(words).filter(|_| words <= MOST_WORDS_SINGLY) {
            let mut simplify = |best: &mut Input| {
                simpler(scalar, &best.data[index].scalar(scalar, start))
                    .iter()
                    .any(|words| attempt(best, &|input| input.data[index].words.write(start, 1, words)))
            };
            while simplify(&mut best) && !matches!(scalar, ScalarType::Float(_)) {}
        }
    }
    best
}
