//! Whether one outcome refines another: the target may be more defined than the source, never less.

use referee_interp::{ScalarType, Word, Words};
use referee_ir::float::Format;

use crate::outcome::{Observation, Outcome, Seen, Subject};
use crate::port::{Datum, Port};

/// How many differing elements of one value a report spells out.
const ELEMENTS_SHOWN: usize = 3;
/// Beyond what a bounded function, such as the sine of a huge number, can give.
const POLE_DISTANCE: f64 = 2.0;

#[derive(Clone, Debug)]
pub(crate) struct Difference {
    /// `None` if the events differ in kind or number.
    pub subject: Option<Subject>,
    pub text: String,
    /// How many elements of the subject differ.
    pub extent: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Judgement {
    Refines,
    /// It differs only where the source's own runs differ, in a way that has no measure.
    Unspecified,
    Differs(Difference),
}

fn is_nan(format: Format, words: &[Word]) -> bool {
    words.iter().all(|word| word.is_defined()) && format.unpack(Word::join(words)).is_nan()
}

pub(crate) fn scalar_refines(scalar: ScalarType, source: &[Word], target: &[Word]) -> bool {
    let word_refines = |((source, target), width): ((&Word, &Word), u32)| {
        let fixed = !source.unknown & (!0 >> (64 - width));
        fixed == 0 || (!target.is_poison() && (target.unknown | (source.bits ^ target.bits)) & fixed == 0)
    };
    source.iter().zip(target).zip(scalar.word_widths()).all(word_refines)
        || matches!(scalar, ScalarType::Float(format) if is_nan(format, source) && is_nan(format, target))
}

/// Whether `target` lies among the `allowed` floats, or no further outside than half their spread:
/// a few runs only sample what the source allows.
fn within_spread(format: Format, allowed: &[Words], target: &[Word]) -> bool {
    let numbers = || allowed.iter().filter(|words| !is_nan(format, words)).map(|words| Word::join(words));
    let (Some(low), Some(high)) =
        (numbers().min_by_key(|&bits| format.ordinal(bits)), numbers().max_by_key(|&bits| format.ordinal(bits)))
    else {
        return false;
    };
    let (bits, [from, to]) = (Word::join(target), [low, high].map(|bits| format.to_f64(bits)));
    let margin = (to - from) / 2.0;
    let is_near = margin.is_finite() && margin > 0.0 && (from - margin..=to + margin).contains(&format.to_f64(bits));
    target.iter().all(|word| word.is_defined())
        && !is_nan(format, target)
        && (is_near || (format.ordinal(low)..=format.ordinal(high)).contains(&format.ordinal(bits)))
}

/// Whether the `allowed` floats lie far out on both sides of zero, as around a pole, where samples bound nothing.
fn straddles_pole(format: Format, allowed: &[Words]) -> bool {
    let numbers = || allowed.iter().map(|words| format.to_f64(Word::join(words)));
    numbers().any(|number| number < -POLE_DISTANCE) && numbers().any(|number| number > POLE_DISTANCE)
}

/// Compares a target with a source, under the latitude that other runs of the source reveal.
pub(crate) struct Comparison<'a> {
    pub source: &'a Outcome,
    /// Runs of the source that made its open choices differently.
    pub variants: &'a [Outcome],
    /// If given, only what this outcome leaves undefined is compared: the rest was compared with it.
    pub settled_by: Option<&'a Outcome>,
    /// Whether to compare only the numbers that all runs of the source agree on.
    pub only_fixed: bool,
}

type Path = (fn(&Outcome) -> &[Observation], usize, usize);

fn datum_at(outcome: &Outcome, (list, observation, value): Path) -> Option<&Datum> {
    list(outcome).get(observation)?.values.get(value)?.datum()
}

fn same_events(a: &Outcome, b: &Outcome) -> bool {
    a.events.len() == b.events.len()
        && a.events.iter().zip(&b.events).all(|(a, b)| a.subject == b.subject && a.values.len() == b.values.len())
}

impl Comparison<'_> {
    pub fn judge(&self, target: &Outcome) -> Judgement {
        let in_order = self.judge_in_order(target);
        if matches!(in_order, Judgement::Refines) || !self.source.is_unordered || self.source.events.len() < 2 {
            return in_order;
        }
        let (variants, settled_by): (Vec<_>, _) =
            (self.variants.iter().map(Outcome::sorted).collect(), self.settled_by.map(Outcome::sorted));
        match (Comparison {
            source: &self.source.sorted(),
            variants: &variants,
            settled_by: settled_by.as_ref(),
            ..*self
        })
        .judge_in_order(&target.sorted())
        {
            // Undefined values sort anywhere, so they can misalign the rest.
            Judgement::Differs(_)
                if !self.source.is_fully_defined() && same_events(&self.source.sorted(), &target.sorted()) =>
            {
                Judgement::Unspecified
            }
            sorted => sorted,
        }
    }

    fn judge_in_order(&self, target: &Outcome) -> Judgement {
        let mut judgement = Judgement::Refines;
        let lists: [fn(&Outcome) -> &[Observation]; 2] = [|outcome| &outcome.state, |outcome| &outcome.events];
        let has_same_events = same_events(self.source, target);
        for list in &lists[..1 + usize::from(has_same_events)] {
            for (index, (expected, got)) in list(self.source).iter().zip(list(target)).enumerate() {
                for (value, pair) in expected.values.iter().zip(&got.values).enumerate() {
                    match self.judge_value((*list, index, value), &expected.subject, pair) {
                        Judgement::Refines => {}
                        Judgement::Unspecified => judgement = Judgement::Unspecified,
                        _ if !has_same_events
                            && self.variants.iter().any(|variant| !same_events(variant, self.source)) =>
                        {
                            return Judgement::Unspecified;
                        }
                        differs => return differs,
                    }
                }
            }
        }
        match has_same_events {
            true => judgement,
            false if self.variants.iter().any(|variant| !same_events(variant, self.source)) => Judgement::Unspecified,
            false => Judgement::Differs(event_difference(self.source, target)),
        }
    }

    fn judge_value(&self, path: Path, subject: &Subject, (expected, got): (&Seen, &Seen)) -> Judgement {
        let differs = |text: String, extent| {
            Judgement::Differs(Difference { subject: Some(subject.clone()), text: format!("{subject}{text}"), extent })
        };
        let (port, source, target) = match (expected, got) {
            (Seen::Absent | Seen::Unreadable(_), _) | (_, Seen::Absent) => return Judgement::Refines,
            (Seen::Value(port, source), Seen::Value(other, target))
                if source.shape == target.shape
                    && port.scalars.len() == other.scalars.len()
                    && source.words.len() == target.words.len() =>
            {
                (port, source, target)
            }
            _ if self
                .variants
                .iter()
                .any(|variant| datum_at(variant, path).map(|it| &it.shape) != expected.datum().map(|it| &it.shape)) =>
            {
                return Judgement::Unspecified;
            }
            (Seen::Value(_, source), Seen::Value(_, target)) if source.shape != target.shape => {
                return differs(format!(": expected shape {:?}, got {:?}", source.shape, target.shape), 1);
            }
            _ => return differs(format!(": expected {}, got {}", expected.show(), got.show()), 1),
        };
        if source.words == target.words {
            return Judgement::Refines;
        }
        let variants: Vec<_> = self
            .variants
            .iter()
            .filter_map(|variant| datum_at(variant, path))
            .filter(|it| it.words.len() == source.words.len())
            .collect();
        let settled = self.settled_by.and_then(|outcome| datum_at(outcome, path));
        let (settled, mut allowed) = (settled.filter(|it| it.words.len() == source.words.len()), Vec::new());
        let (mut wrong, mut is_unspecified) = (Vec::new(), variants.len() < self.variants.len());
        for (scalar, start) in port.scalars_in(source.words.len()) {
            let (expected, got) = (&source.scalar(scalar, start), &target.scalar(scalar, start));
            if scalar_refines(scalar, expected, got)
                || settled.is_some_and(|it| it.scalar(scalar, start).iter().all(|word| word.is_defined()))
            {
                continue;
            }
            allowed.clear();
            allowed.extend(variants.iter().chain([&source]).map(|datum| datum.scalar(scalar, start)));
            let is_open = allowed.iter().any(|allowed| allowed != expected);
            match scalar {
                _ if is_open && self.only_fixed => {}
                _ if allowed.iter().any(|allowed| scalar_refines(scalar, allowed, got)) => {}
                ScalarType::Float(format) if within_spread(format, &allowed, got) => {}
                ScalarType::Float(format) if straddles_pole(format, &allowed) => is_unspecified = true,
                ScalarType::Int(_) | ScalarType::Index | ScalarType::Pointer if is_open => is_unspecified = true,
                _ => wrong.push(start / port.element.words),
            }
        }
        wrong.dedup();
        match wrong[..] {
            [_, ..] if variants.len() == self.variants.len() => {
                differs(describe(port, source, target, &wrong), wrong.len())
            }
            _ if is_unspecified => Judgement::Unspecified,
            _ => Judgement::Refines,
        }
    }
}

/// The first few of the `wrong` elements, and how many there are.
fn describe(port: &Port, source: &Datum, target: &Datum, wrong: &[usize]) -> String {
    let values = |position| {
        format!("expected {}, got {}", port.show_element(source, position), port.show_element(target, position))
    };
    if source.shape.is_empty() {
        return format!(": {}", values(0));
    }
    let at = |&position: &usize| {
        let mut index: Vec<_> = source
            .shape
            .iter()
            .rev()
            .scan(position, |rest, &size| Some(std::mem::replace(rest, *rest / size) % size))
            .collect();
        index.reverse();
        format!("at {index:?} {}", values(position))
    };
    let shown: Vec<_> = wrong.iter().take(ELEMENTS_SHOWN).map(at).collect();
    format!(": {} of {} elements differ; {}", wrong.len(), source.shape.iter().product::<usize>(), shown.join("; "))
}

fn event_difference(source: &Outcome, target: &Outcome) -> Difference {
    let same = source
        .events
        .iter()
        .zip(&target.events)
        .take_while(|(a, b)| a.subject == b.subject && a.values.len() == b.values.len())
        .count();
    let [expected, got] =
        [source, target].map(|outcome| outcome.events.get(same).map_or("no more".into(), Observation::show_event));
    Difference { subject: None, text: format!("event {same}: expected {expected}, got {got}"), extent: 1 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn f32_words(value: f32) -> Words {
        [Word::new(value.to_bits().into())].into()
    }

    #[test]
    fn a_target_may_be_more_defined_and_never_less() {
        let (byte, five, low_bits) = (ScalarType::Int(8), [Word::new(5)], [Word { bits: 5, unknown: 0xf0 }]);
        assert!(scalar_refines(byte, &[Word::POISON], &five));
        assert!(scalar_refines(byte, &[Word::UNDEFINED], &[Word::POISON]));
        assert!(scalar_refines(byte, &low_bits, &[Word::new(0x35)]));
        assert!(!scalar_refines(byte, &low_bits, &[Word::new(0x36)]));
        assert!(!scalar_refines(byte, &five, &low_bits));
        assert!(!scalar_refines(byte, &five, &[Word::POISON]));
    }

    #[test]
    fn floats_match_bit_for_bit_but_for_nan() {
        let float = ScalarType::Float(Format::F32);
        assert!(scalar_refines(float, &f32_words(f32::NAN), &f32_words(-f32::NAN)));
        assert!(!scalar_refines(float, &f32_words(0.0), &f32_words(-0.0)));
        assert!(!within_spread(Format::F32, &[f32_words(1.0), f32_words(1.0)], &f32_words(1f32.next_up())));
        assert!(within_spread(Format::F32, &[f32_words(1.0), f32_words(2.0)], &f32_words(2.25)));
    }
}
