//! The numbers that fill an input.

use fastrand::Rng;
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use referee_interp::scalar::{Lane, Number};
use referee_interp::{Packed, ScalarType, Word, Words};
use referee_ir::float::{Format, Real, Rounding};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::constants::Constants;

/// A larger array draws its elements from this many, which is quicker than making each.
const DISTINCT_ELEMENTS: usize = 1 << 14;

/// How many of the largest constants are combined in pairs.
const MOST_COMBINED: usize = 8;

/// How the numbers of one value are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// 1, 2, 3 and so on through the whole input, so that a misplaced element shows.
    Counting,
    /// 0 to 3: in range as an index, and exact in any order of summation.
    Tiny,
    /// Mostly zero, else 1 or -1: a long sum stays exact even in the narrowest floats.
    Sparse,
    /// Whole numbers of both signs.
    Small,
    /// Integers of any length, and fractions of everyday size.
    Moderate,
    Random,
    /// Runs of ones and zeros, where carries and rounding ties are.
    Patterned,
    Boundary,
    /// The program's constants and their neighbours.
    Mentioned,
    /// The program's constants as they stand, so that several can be hit at once.
    Exact,
    /// Near a number that this input already has.
    Echo,
    /// One boundary value throughout.
    Uniform,
    /// Small, but for a few boundary values.
    Spiked,
    /// Valid as indices into one of the program's dimensions, and distinct if there is room.
    Indices,
    /// Uniform, rising, or the same as an earlier value, but for one element. That alone decides a search or a comparison.
    Flawed,
}

impl Style {
    pub fn any(random: &mut Rng) -> Style {
        use Style::*;
        const WEIGHTED: [Style; 24] = [
            Counting, Tiny, Tiny, Sparse, Small, Small, Moderate, Moderate, Random, Patterned, Patterned, Boundary,
            Boundary, Mentioned, Mentioned, Exact, Exact, Echo, Uniform, Spiked, Indices, Flawed, Flawed, Flawed,
        ];
        WEIGHTED[random.usize(..WEIGHTED.len())]
    }
}

#[derive(Default)]
pub(super) struct Numbers {
    constants: Constants,
    boundaries: FxHashMap<ScalarType, Vec<Words>>,
    mentioned: FxHashMap<ScalarType, Vec<Words>>,
    exact: FxHashMap<ScalarType, Vec<Words>>,
    count: i64,
    /// The last number of each value of this input.
    earlier: Vec<(ScalarType, Words)>,
    /// The last array of this input that was [`Style::Flawed`], before its flaw.
    pattern: (Vec<ScalarType>, Packed),
}

fn integer(value: BigInt, scalar: ScalarType) -> Words {
    let mut words = smallvec![Word::ZERO; scalar.words()];
    Lane::defined(value.wrap(scalar.width())).write(&mut words);
    words
}

fn float(bits: u128, format: Format) -> Words {
    // Random bits may be no valid f80.
    let bits = if format == Format::F80 {
        format.round(format.unpack(bits), Rounding::NearestEven).unwrap_or(0)
    } else {
        bits
    };
    let mut words = smallvec![Word::ZERO; ScalarType::Float(format).words()];
    Word::split(bits & (u128::MAX >> (128 - format.width())), &mut words);
    words
}

fn from_double(value: f64, format: Format) -> Words {
    float(format.from_f64(value).unwrap_or(0), format)
}

fn whole(value: i64, scalar: ScalarType) -> Words {
    match scalar {
        ScalarType::Float(format) => from_double(value as f64, format),
        _ if scalar.width() <= 64 => smallvec![Word::index(value).truncated(scalar.width())],
        _ => integer(value.into(), scalar),
    }
}

/// A number `steps` above another, or that many floats further.
fn neighbour(words: &Words, steps: i8, scalar: ScalarType) -> Words {
    match (scalar, Lane::from_words(words, scalar.width())) {
        (ScalarType::Float(format), _) => {
            float(format.from_ordinal(format.ordinal(Word::join(words)) + i128::from(steps)), format)
        }
        (_, Lane::Bits { bits, .. }) => integer(bits + steps, scalar),
        _ => words.clone(),
    }
}

fn distinct(mut values: Vec<Words>) -> Vec<Words> {
    let mut seen = rustc_hash::FxHashSet::default();
    values.retain(|value| seen.insert(value.clone()));
    values
}

fn boundaries(scalar: ScalarType) -> Vec<Words> {
    let ScalarType::Float(format) = scalar else {
        let (width, power) = (scalar.width(), |bits: u32| BigInt::from(1) << bits);
        let edges = [width - 1, width / 2, 7, 8, 15, 16, 31, 32, 63, 64]
            .into_iter()
            .filter(|&bits| bits < width)
            .flat_map(|bits| [power(bits), power(bits) - 1]);
        let small = [0, 1, -1, 2, -2, 3, width.into(), i64::from(width) - 1].map(BigInt::from);
        return distinct(
            small
                .into_iter()
                .chain(edges)
                .chain([power(width - 1) + 1, -power(31) - 1])
                .map(|value| integer(value, scalar))
                .collect(),
        );
    };
    let (exact_whole, half) = (2f64.powi(format.precision() as i32 - 1), format.from_f64(0.5).unwrap_or(0));
    let smallest_normal =
        format.round(Real::finite(false, 1, format.min_exponent()), Rounding::NearestEven).unwrap_or(0);
    let special = [
        format.infinity(false),
        format.largest(false),
        smallest_normal,
        1,
        format.from_ordinal(format.ordinal(half) - 1),
    ];
    let usual = [0.0, 1.0, 0.5, 1.5, 2.5, exact_whole + 1.0, exact_whole - 0.5, 2f64.powi(31), 2f64.powi(63)]
        .map(|value| format.from_f64(value).unwrap_or(0));
    let signed = usual.into_iter().chain(special).flat_map(|bits| [bits, bits ^ format.sign_mask()]);
    // The second NaN has only its lowest payload bit set, which truncation loses.
    distinct(signed.chain(format.nan()).chain([format.infinity(false) | 1]).map(|bits| float(bits, format)).collect())
}

/// A word made of a few runs of ones.
fn patterned_word(random: &mut Rng, width: u32) -> u64 {
    // Just off a tie, when it is rounded to the precision of a float.
    let precision = [8, 11, 24, 53][random.usize(..4)];
    if width > precision + 1 && random.u32(..3) == 0 {
        let tie = (1 << precision | random.u64(..1 << precision) | 1) << random.u32(1..width - precision);
        return if random.bool() { tie + 1 } else { tie - 1 };
    }
    let bits = (0..random.u32(..4)).fold(0, |bits, _| bits ^ (!0u64 << random.u32(..width)));
    bits ^ (u64::from(random.bool()) << random.u32(..width))
}

fn patterned_float(random: &mut Rng, format: Format) -> u128 {
    let fraction_bits = format.precision() - 1;
    let exponent = if random.u32(..4) > 0 {
        random.i32(-16..=16)
    } else {
        random.i32(format.min_exponent() - 12..=format.max_exponent())
    };
    // A tie for a narrower format, or nearly one.
    let kept = [0, 1, 2, 3, 7, 10, 23, 52, random.u32(..=fraction_bits)][random.usize(..9)].min(fraction_bits);
    let tie = ((1 << kept | random.u128(..1 << kept)) << 1 | u128::from(random.u32(..4) > 0)) << (fraction_bits - kept);
    let nudge = if random.u32(..3) > 0 { 1 << random.u32(..=fraction_bits - kept) } else { 0 };
    let significand = if random.bool() { tie + nudge } else { tie - nudge };
    format
        .round(Real::finite(random.bool(), significand, exponent - fraction_bits as i32 - 1), Rounding::NearestEven)
        .unwrap_or(0)
}

impl Numbers {
    pub fn new(constants: Constants) -> Numbers {
        Numbers { constants, ..Numbers::default() }
    }

    pub fn start_input(&mut self) {
        self.count = 0;
        self.earlier.clear();
        self.pattern = Default::default();
    }

    /// The program's constants that could be sizes.
    pub fn small_constants(&self) -> Vec<i64> {
        self.constants.integers.iter().filter_map(BigInt::to_i64).filter(|value| (2..=4096).contains(value)).collect()
    }

    pub fn boundaries(&mut self, scalar: ScalarType) -> &[Words] {
        self.boundaries.entry(scalar).or_insert_with(|| boundaries(scalar))
    }

    fn exact(&mut self, scalar: ScalarType) -> &[Words] {
        self.exact.entry(scalar).or_insert_with(|| {
            let values: Vec<_> = match scalar {
                ScalarType::Float(format) => {
                    self.constants.floats.iter().map(|&bits| from_double(f64::from_bits(bits), format)).collect()
                }
                _ => self.constants.integers.iter().map(|value| integer(value.clone(), scalar)).collect(),
            };
            distinct(values.into_iter().chain([whole(0, scalar)]).collect())
        })
    }

    pub fn mentioned(&mut self, scalar: ScalarType) -> &[Words] {
        self.mentioned.entry(scalar).or_insert_with(|| {
            let (integers, floats) =
                (self.constants.integers.iter(), self.constants.floats.iter().map(|&bits| f64::from_bits(bits)));
            let exact: Vec<Words> = match scalar {
                ScalarType::Float(format) => floats
                    .chain(integers.filter_map(BigInt::to_f64))
                    .flat_map(|value| [value, -value])
                    .map(|value| from_double(value, format))
                    .collect(),
                _ => integers
                    .cloned()
                    .chain(floats.map(|value| (value as i128).into()))
                    .flat_map(|value| [-&value, &value * 2, value])
                    .map(|value| integer(value, scalar))
                    .collect(),
            };
            let near = exact.iter().flat_map(|value| [0, 1, -1].map(|steps| neighbour(value, steps, scalar)));
            // The same low bits under other high ones, which a truncation confuses.
            let is_inside = |bit: &u32| *bit < scalar.width() && !matches!(scalar, ScalarType::Float(_));
            let aliases = [32, 16, 8, 64].into_iter().filter(is_inside).flat_map(|bit| {
                self.constants.integers.iter().map(move |value| integer(value + (BigInt::from(1) << bit), scalar))
            });
            // What makes one constant out of another, as `x + a == b` asks.
            let few = || {
                self.constants
                    .integers
                    .iter()
                    .rev()
                    .filter(|_| !matches!(scalar, ScalarType::Float(_)))
                    .take(MOST_COMBINED)
            };
            let pairs = few().flat_map(|a| few().map(move |b| (a, b)));
            let solved = pairs
                .flat_map(|(a, b)| [a - b, a + b, a ^ b, a.checked_div(b).unwrap_or_default()])
                .map(|value| integer(value, scalar));
            distinct(near.chain(aliases).chain(solved).chain([whole(0, scalar)]).collect())
        })
    }

    fn one(&mut self, scalar: ScalarType, style: Style, random: &mut Rng) -> Words {
        let pick = |choices: &[Words], random: &mut Rng| choices[random.usize(..choices.len())].clone();
        let by_word = |word: &mut dyn FnMut(u32) -> u64| {
            scalar.word_widths().map(|width| Word::new(word(width)).truncated(width)).collect()
        };
        match (style, scalar) {
            (Style::Counting, _) => {
                self.count += 1;
                whole(self.count, scalar)
            }
            (Style::Tiny | Style::Indices, _) => whole(random.i64(0..=3), scalar),
            (Style::Sparse, _) => whole([1, -1, 1, 0, 0, 0][random.usize(..6)], scalar),
            (Style::Spiked, _) if random.u32(..8) == 0 => self.one(scalar, Style::Boundary, random),
            (Style::Small | Style::Spiked | Style::Flawed, _) => whole(random.i64(-9..=12), scalar),
            (Style::Boundary | Style::Uniform, _) => pick(self.boundaries(scalar), random),
            (Style::Exact, _) => pick(self.exact(scalar), random),
            (Style::Mentioned, _) => pick(self.mentioned(scalar), random),
            (Style::Echo, _) => {
                match random.choice(self.earlier.iter().filter(|(other, _)| *other == scalar).collect::<Vec<_>>()) {
                    Some((_, earlier)) => neighbour(earlier, random.i8(-1..=1), scalar),
                    None => self.one(scalar, Style::Moderate, random),
                }
            }
            (Style::Moderate, ScalarType::Float(format)) => {
                from_double((random.f64() * 2.0 - 1.0) * 2f64.powi(random.i32(-2..8)), format)
            }
            (Style::Random, ScalarType::Float(format)) => float(random.u128(..), format),
            (Style::Patterned, ScalarType::Float(format)) => float(patterned_float(random, format), format),
            (Style::Moderate, _) => whole(random.i64(..) >> (63 - random.u32(..scalar.width().min(64))), scalar),
            (Style::Random, _) => by_word(&mut |_| random.u64(..)),
            (Style::Patterned, _) => by_word(&mut |width| patterned_word(random, width)),
        }
    }

    fn indices(&self, scalar: ScalarType, count: usize, random: &mut Rng) -> Packed {
        let bound = random.choice(self.small_constants()).filter(|_| random.bool()).unwrap_or(count as i64);
        let mut all: Vec<_> = (0..bound).cycle().take(count.max(bound as usize)).collect();
        random.shuffle(&mut all);
        all[..count].iter().flat_map(|&index| whole(index, scalar)).collect()
    }

    fn flawed(&mut self, scalars: &[ScalarType], count: usize, random: &mut Rng) -> Packed {
        let size: usize = scalars.iter().map(|scalar| scalar.words()).sum();
        if self.pattern.0 != scalars || self.pattern.1.len() != count * size {
            let words = match random.choice([None, Some(Style::Uniform), Some(Style::Counting)]).flatten() {
                Some(style) => self.fill(scalars, count, style, random),
                None => Packed::filled(Word::ZERO, count * size),
            };
            self.pattern = (scalars.into(), words);
        }
        let mut words = self.pattern.1.clone();
        let flaw = match scalars {
            &[ScalarType::Float(format)] if random.u32(..4) == 0 => float(format.nan().unwrap_or(0), format)[..].into(),
            _ => self.fill(scalars, 1, if random.bool() { Style::Small } else { Style::Boundary }, random),
        };
        if let Some(at) = [Some(0), Some(count - 1), Some(random.usize(..count)), None][random.usize(..4)] {
            words.copy(at * size, &flaw, 0..size);
        }
        words
    }

    /// The words of `count` elements that are each made of `scalars`.
    pub fn fill(&mut self, scalars: &[ScalarType], count: usize, style: Style, random: &mut Rng) -> Packed {
        match (style, scalars) {
            (Style::Flawed, _) if count > 1 => return self.flawed(scalars, count, random),
            (Style::Indices, &[scalar]) => return self.indices(scalar, count, random),
            _ => {}
        }
        // Half of all masks are empty, full or a prefix, as at the end of a loop.
        if scalars == [ScalarType::Int(1)] && count > 1 && style != Style::Counting && random.bool() {
            let set = [0, count, count, random.usize(..count), random.usize(..count)][random.usize(..5)];
            return (0..count).map(|lane| Word::new((lane < set).into())).collect();
        }
        if count > DISTINCT_ELEMENTS {
            let pool = self.fill(scalars, DISTINCT_ELEMENTS, style, random).to_vec();
            let size = pool.len() / DISTINCT_ELEMENTS;
            let Ok(words) = Packed::build::<std::convert::Infallible>(count * size, size, |_, out| {
                for element in out.chunks_mut(size) {
                    let drawn = &pool[random.usize(..DISTINCT_ELEMENTS) * size..];
                    element.iter_mut().zip(drawn).for_each(|(word, drawn)| *word = *drawn);
                }
                Ok(())
            });
            return words;
        }
        let (mut words, mut last) = (Words::new(), None);
        for &scalar in
            scalars.iter().cycle().take(scalars.len() * if style == Style::Uniform { count.min(1) } else { count })
        {
            let number = self.one(scalar, style, random);
            words.extend_from_slice(&number);
            last = Some((scalar, number));
        }
        self.earlier.extend(last);
        Packed::from(&words[..]).repeat(if style == Style::Uniform { count } else { 1 })
    }
}
