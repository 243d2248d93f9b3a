//! Inputs for a function. They are seeded, so a check repeats.

mod aliases;
mod constants;
mod geometry;
mod numbers;
mod repair;

use fastrand::Rng;
use referee_interp::{Fault, Packed, ScalarType, Word, Words};
use referee_ir::{Module, Operation};

use crate::port::{Datum, Port, PortKind};
pub(crate) use aliases::Alias;
use geometry::{Fitter, Geometry};
use numbers::{Numbers, Style};

/// Inputs of at most this many bits are all tried.
const EXHAUSTIVE_BITS: u32 = 16;
/// The most inputs that go to trying boundary values jointly.
const MOST_COMBINATIONS: usize = 1500;
const LARGE_ARRAY: usize = 4096;

#[derive(Clone, Debug, Default)]
pub(crate) struct Input {
    pub data: Vec<Datum>,
    /// Decides what opaque code returns.
    pub seed: u64,
    pub aliases: Vec<Alias>,
}

impl Input {
    /// Whether it holds a number so large, read as an integer, that a product of two can pass 2^40.
    pub fn has_large_number(&self, ports: &[Port]) -> bool {
        ports.iter().zip(&self.data).any(|(port, datum)| {
            port.scalars_in(datum.words.len())
                .any(|(scalar, start)| datum.words.get(start).signed(scalar.width().min(64)).unsigned_abs() > 1 << 20)
        })
    }
}

pub(crate) struct Inputs<'a> {
    ports: &'a [Port],
    random: Rng,
    numbers: Numbers,
    fitter: Fitter,
    /// The geometry of the last input.
    geometry: Geometry,
    /// Whether the last input really had that geometry.
    is_fitted: bool,
    made: u64,
    /// The number of the first input that the source finished on.
    first_finished: Option<u64>,
    /// How many bits an input has, if few enough to try them all.
    exhaustive_bits: Option<u32>,
    /// How many joint choices of boundary values come before the random inputs.
    combinations: u64,
    /// Every third input has one of these.
    pub aliases: Vec<Alias>,
}

fn total_bits(ports: &[Port]) -> Option<u32> {
    ports.iter().try_fold(0u32, |sum, port| {
        let count = port
            .shape
            .as_ref()?
            .iter()
            .try_fold(1u32, |count, size| count.checked_mul(u32::try_from((*size)?).ok()?))?;
        let bits = port.scalars.iter().try_fold(0u32, |bits, scalar| bits.checked_add(scalar.width()))?;
        sum.checked_add(count.checked_mul(bits)?).filter(|_| port.layout.is_none())
    })
}

/// Whether `port` takes part in joint choices of boundary values. Beside arrays, an index is fitted to them instead.
fn is_combined(port: &Port, ports: &[Port]) -> bool {
    port.is_scalar() && (!port.ty.is_index() || ports.iter().all(Port::is_scalar))
}

impl<'a> Inputs<'a> {
    /// `code` is searched for constants worth trying.
    pub fn new<'m>(ports: &'a [Port], code: impl Iterator<Item = (&'m Module, &'m Operation)>, seed: u64) -> Self {
        let mut numbers = Numbers::new(constants::Constants::of(code));
        let choices =
            ports.iter().filter(|port| is_combined(port, ports)).map(|port| numbers.boundaries(port.scalars[0]).len());
        let combinations =
            Some(choices.fold(1usize, usize::saturating_mul)).filter(|&count| count <= MOST_COMBINATIONS);
        let fitter = Fitter::new(ports, numbers.small_constants());
        let exhaustive_bits = total_bits(ports).filter(|&bits| bits <= EXHAUSTIVE_BITS);
        Inputs {
            ports,
            random: Rng::with_seed(seed),
            numbers,
            fitter,
            geometry: Geometry::default(),
            is_fitted: false,
            made: 0,
            first_finished: None,
            exhaustive_bits,
            combinations: combinations.unwrap_or(0) as u64,
            aliases: Vec::new(),
        }
    }

    /// How many inputs there are, if they are few enough to try them all.
    pub fn exhaustive_count(&self) -> Option<u64> {
        self.exhaustive_bits.filter(|_| self.aliases.is_empty()).map(|bits| 1 << bits)
    }

    /// Input `number` of [`Self::exhaustive_count`].
    pub fn numbered(&self, mut number: u64) -> Input {
        let mut datum = |port: &Port| {
            let shape: referee_interp::Shape =
                port.shape.iter().flatten().map(|size| size.unwrap_or(0) as usize).collect();
            let scalars = port.scalars.iter().cycle().take(shape.iter().product::<usize>() * port.scalars.len());
            let mut words = Words::new();
            for scalar in scalars {
                words.push(Word::new(number).truncated(scalar.width()));
                number >>= scalar.width();
            }
            Datum::new(shape, &words[..])
        };
        Input { data: self.ports.iter().map(&mut datum).collect(), ..Input::default() }
    }

    pub fn next(&mut self) -> Input {
        self.made += 1;
        let seed = self.made - 1;
        self.is_fitted = false;
        // Every other input is a joint choice of boundary values, until those run out.
        let has_arrays = !self.ports.iter().all(Port::is_scalar);
        if !has_arrays && self.made.is_multiple_of(2) && self.made / 2 <= self.combinations {
            let mut data = vec![Datum::default(); self.ports.len()];
            self.combine(&mut data, self.made / 2 - 1);
            return Input { data, seed, aliases: Vec::new() };
        }
        self.geometry = self.fitter.propose(&mut self.random);
        let mut data = self.geometry.empty_data(self.ports, &mut self.random);
        let is_large = data.iter().any(|datum| datum.shape.iter().product::<usize>() > LARGE_ARRAY);
        let shared = match self.made {
            // Large arrays get few inputs, and only sums of small numbers are exact in every order.
            1 if is_large => Some(Style::Small),
            1 => Some(Style::Counting),
            2..=4 => Some(Style::Tiny),
            // These make sums exact, so they come again if the first ones were lost to a limit or a wrong size.
            _ if self.first_finished.is_some_and(|first| first > 4 && self.made <= first + 3) => Some(Style::Tiny),
            _ => self.random.bool().then(|| Style::any(&mut self.random)),
        };
        self.numbers.start_input();
        for (port, datum) in self.ports.iter().zip(&mut data).filter(|(_, datum)| datum.words.is_empty()) {
            let style = shared.unwrap_or_else(|| Style::any(&mut self.random));
            datum.words = self.numbers.fill(&port.scalars, datum.shape.iter().product(), style, &mut self.random);
        }
        self.is_fitted = self.made % 4 != 1 || self.made == 1 || !self.sweep(&mut data);
        if has_arrays && self.made % 4 == 3 {
            let combinations = if self.combinations > 1 { self.combinations } else { 0 };
            match (self.made / 4).checked_sub(1) {
                Some(turn) if turn < combinations => {
                    self.combine(&mut data, turn);
                    self.is_fitted = false;
                }
                Some(turn) => self.is_fitted = !self.pair_indices(&mut data, (turn - combinations) as usize),
                None => {}
            }
        }
        let mut input = Input { data, seed, aliases: Vec::new() };
        if !self.aliases.is_empty() && self.made.is_multiple_of(3) {
            input.add_alias(self.aliases[self.random.usize(..self.aliases.len())]);
            self.is_fitted = false;
        }
        input
    }

    /// Gives the scalars joint choice `number` of their boundary values.
    fn combine(&mut self, data: &mut [Datum], mut number: u64) {
        for (port, datum) in self.ports.iter().zip(data).filter(|(port, _)| is_combined(port, self.ports)) {
            let choices = self.numbers.boundaries(port.scalars[0]);
            datum.words = choices[number as usize % choices.len()][..].into();
            number /= choices.len() as u64;
        }
    }

    /// Gives two indices pair number `turn` of an extreme and a small value, whose sum or difference wraps.
    fn pair_indices(&self, data: &mut [Datum], turn: usize) -> bool {
        const PAIRS: [[i64; 2]; 6] =
            [[i64::MIN, -1], [i64::MAX, 1], [i64::MIN, 1], [i64::MAX, -1], [i64::MIN, 0], [i64::MAX, 0]];
        let indices = || (0..self.ports.len()).filter(|&at| self.ports[at].ty.is_index());
        let mut places =
            indices().flat_map(|one| indices().filter(move |&other| other != one).map(move |other| [one, other]));
        let Some(places) = places.nth(turn / PAIRS.len()) else { return false };
        for (at, value) in places.into_iter().zip(PAIRS[turn % PAIRS.len()]) {
            data[at].words = Packed::filled(Word::index(value), 1);
        }
        true
    }

    /// Gives one scalar the next of the program's constants and the boundary values, so that none is left to chance.
    fn sweep(&mut self, data: &mut [Datum]) -> bool {
        let mut scalars: Vec<_> = self.ports.iter().zip(data).filter(|(port, _)| port.is_scalar()).collect();
        let (turn, count) = ((self.made / 4 - 1) as usize, scalars.len().max(1));
        let Some((port, datum)) = scalars.get_mut(turn % count) else { return false };
        let (scalar, position) = (port.scalars[0], turn / count);
        let value = match position.checked_sub(self.numbers.mentioned(scalar).len()) {
            Some(further) => self.numbers.boundaries(scalar).get(further),
            None => self.numbers.mentioned(scalar).get(position),
        };
        value.map(|value| datum.words = value[..].into()).is_some()
    }

    /// Says how the source took the last input, so that sizes and indices can be fitted to what it needs.
    pub fn learn(&mut self, fault: Option<&Fault>) {
        self.first_finished = self.first_finished.or(fault.is_none().then_some(self.made));
        if self.is_fitted {
            self.fitter.learn(&self.geometry, fault, &mut self.random);
        }
    }
}

/// `count` elements for opaque code to return: small, so that they are of use as indices and conditions.
pub(crate) fn opaque_words(scalars: &[ScalarType], count: usize, random: &mut Rng) -> Packed {
    let style = [Style::Tiny, Style::Tiny, Style::Small, Style::Moderate][random.usize(..4)];
    Numbers::default().fill(scalars, count, style, random)
}

/// A value for opaque code to return. Mostly it is shaped like the first of `arguments` that its type allows.
pub(crate) fn opaque_datum(port: &Port, arguments: &[referee_interp::Shape], random: &mut Rng) -> Datum {
    const OPEN_SIZE: usize = 4;
    let shape = port.shape.as_ref().map_or([OPEN_SIZE][..].into(), |shape| {
        let sizes = |open: usize| shape.iter().map(move |size| size.map_or(open, |size| size as usize));
        let is_small = |&open: &usize| sizes(open).fold(1, usize::saturating_mul) <= crate::port::LARGEST_DATUM;
        sizes([OPEN_SIZE, 2].into_iter().find(is_small).unwrap_or(1)).collect()
    });
    let fits = |given: &&referee_interp::Shape| {
        let agrees = |(size, &given): (&Option<i64>, &usize)| size.is_none_or(|size| size == given as i64);
        port.shape.as_ref().is_some_and(|sizes| sizes.len() == given.len() && sizes.iter().zip(*given).all(agrees))
    };
    let shape = arguments.iter().find(fits).filter(|_| random.u32(..4) > 0).cloned().unwrap_or(shape);
    let words = opaque_words(&port.scalars, shape.iter().product(), random);
    Datum { placement: dense_placement(port, &shape), shape, words }
}

/// Why no input can be made for `port`, if none can.
pub(crate) fn obstacle(port: &Port) -> Option<String> {
    let holds_pointers = port.scalars.contains(&ScalarType::Pointer);
    let is_sparse = port.kind == PortKind::Tensor
        && port
            .ty
            .as_tensor()
            .and_then(|tensor| tensor.encoding.as_ref()?.as_dialect())
            .is_some_and(|it| it.name.starts_with("sparse"));
    (holds_pointers || is_sparse).then(|| format!("no input can be made for a parameter of type {}", port.ty))
}

/// The tightest placement that the type of `port` allows.
pub(crate) fn dense_placement(port: &Port, shape: &referee_interp::Shape) -> Option<Box<crate::port::Placement>> {
    geometry::placement(port, shape, false, &mut Rng::with_seed(0))
}
