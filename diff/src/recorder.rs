//! The host of a checked run: it records output and calls, and stands in for opaque code.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::sync::Arc;

use referee_interp::{
    ExternalCall, Fault, Host, Layout, Limit, Memory, Packed, Printed, Result, ScalarType, Shape, Value, View, Word,
};
use referee_ir::float::Format;
use referee_ir::{FunctionType, Name, Operation, Type};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::bridge::{Bridge, contents};
use crate::inputs::{opaque_datum, opaque_words};
use crate::outcome::{Observation, Outcome, Seen, Subject};
use crate::port::{Datum, Port, PortKind, Signature};

/// The events of one run get one part in so many of its memory, since a check holds those of several runs.
const EVENT_SHARE: u64 = 4;

/// The original signatures of the declared-only functions, by name.
pub(crate) type Declarations = FxHashMap<String, FunctionType>;

struct Callee {
    name: Name,
    parameters: Vec<Arc<Port>>,
    results: Vec<Port>,
    bridge: Bridge,
}

pub(crate) struct Recorder {
    declarations: Arc<Declarations>,
    semantics: Option<crate::Semantics>,
    vscale: usize,
    callees: FxHashMap<(String, FunctionType), Arc<Callee>>,
    number_ports: FxHashMap<ScalarType, Arc<Port>>,
    /// How often each call, by the hash of its name and arguments, has been made.
    repeats: FxHashMap<u64, u64>,
    /// The public globals of this run, which opaque functions can read and write.
    exposed: Vec<(Arc<Port>, View)>,
    /// How often each opaque function has been called.
    calls: FxHashMap<Name, u64>,
    /// The [`Outcome::parallel_calls`] of the original; `None` while that is what runs.
    original_parallel_calls: Option<Arc<FxHashSet<(Name, u64)>>>,
    pub recorded_words: usize,
    recorded_bytes: u64,
    memory_limit: u64,
    seed: u64,
    outcome: Outcome,
    pub steps: Vec<crate::TracedStep>,
}

impl Recorder {
    pub fn new(declarations: Arc<Declarations>, semantics: Option<crate::Semantics>, vscale: usize) -> Recorder {
        let (callees, number_ports, repeats, calls) = Default::default();
        Recorder {
            declarations,
            semantics,
            vscale,
            callees,
            number_ports,
            repeats,
            calls,
            original_parallel_calls: None,
            exposed: Vec::new(),
            recorded_words: 0,
            recorded_bytes: 0,
            memory_limit: 0,
            seed: 0,
            outcome: Outcome::default(),
            steps: Vec::new(),
        }
    }

    pub fn start(&mut self, seed: u64, original: Option<&Outcome>, memory_limit: u64) {
        self.repeats.clear();
        self.calls.clear();
        self.original_parallel_calls = original.map(|outcome| outcome.parallel_calls.clone());
        (self.seed, self.recorded_words, self.outcome) = (seed, 0, Outcome::default());
        (self.recorded_bytes, self.memory_limit) = (0, memory_limit);
    }

    /// Makes these globals part of the input: other code may have left anything in them. Seed 0 keeps their initial values.
    pub fn expose(&mut self, globals: Vec<(Arc<Port>, View)>) -> Vec<(View, Arc<Port>, Packed)> {
        self.outcome.used_seed |= !globals.is_empty();
        self.exposed = globals;
        let mut random = fastrand::Rng::with_seed(self.seed);
        let contents = |(port, view): &(Arc<Port>, View)| {
            (view.clone(), port.clone(), opaque_words(&port.scalars, view.element_count() as usize, &mut random))
        };
        self.exposed.iter().filter(|_| self.seed != 0).map(contents).collect()
    }

    /// The events so far, as an outcome that has no state yet.
    pub fn finish(&mut self) -> Outcome {
        std::mem::take(&mut self.outcome)
    }

    fn record(&mut self, event: Observation) -> Result<()> {
        let sum = |measure: fn(&Packed) -> usize| {
            event.values.iter().filter_map(Seen::datum).map(|it| measure(&it.words)).sum::<usize>()
        };
        let spilled = if event.values.spilled() { size_of_val(&event.values[..]) } else { 0 };
        self.count(sum(Packed::len), size_of::<Observation>() + spilled + sum(Packed::bytes))?;
        self.outcome.events.push(event);
        Ok(())
    }

    fn count(&mut self, words: usize, bytes: usize) -> Result<()> {
        self.recorded_words += words;
        // Reading a word costs time even where it takes no room.
        self.recorded_bytes += bytes.max(words) as u64;
        if self.recorded_bytes > self.memory_limit / EVENT_SHARE {
            return Err(Limit::Memory(self.memory_limit).into());
        }
        Ok(())
    }

    /// Text is kept by the line, however it was cut into calls.
    fn record_text(&mut self, text: &[u8]) -> Result<()> {
        self.count(text.len().div_ceil(size_of::<u64>()), text.len())?;
        match self.outcome.events.last_mut() {
            Some(Observation { subject: Subject::Text(line), .. }) if !line.ends_with(b"\n") => line.extend(text),
            _ => self.record(Observation { subject: Subject::Text(text.into()), values: Default::default() })?,
        }
        Ok(())
    }

    /// Counts a call, and says whether it writes. One that the original makes in parallel with others is taken
    /// only to read, in every stage: the program would race otherwise.
    fn writes(&mut self, callee: &Name, memory: &Memory) -> bool {
        let number = self.calls.entry(callee.clone()).and_modify(|count| *count += 1).or_default();
        let call = (callee.clone(), *number);
        match &self.original_parallel_calls {
            Some(parallel) => !parallel.contains(&call),
            None if memory.is_running_in_parallel() => {
                Arc::make_mut(&mut self.outcome.parallel_calls).insert(call);
                false
            }
            None => true,
        }
    }

    fn callee(&mut self, call: &ExternalCall) -> Result<Arc<Callee>> {
        let key = (call.name.to_string(), call.signature.clone());
        if let Some(known) = self.callees.get(&key) {
            return Ok(known.clone());
        }
        let declared = self.declarations.get(call.name).filter(|_| call.attributes.is_none());
        let bridged = |original| {
            let signature = Signature::new(original, self.vscale).ok()?;
            Some((
                Bridge::new(&signature, call.signature, self.vscale).filter(|bridge| !bridge.has_out_parameters)?,
                signature,
            ))
        };
        // A call that gives a variadic function more than it declares is taken as it stands.
        let is_extended = |declared: &&FunctionType| call.signature.inputs.starts_with(&declared.inputs);
        let found = match declared {
            None if call.attributes.is_none() => {
                return Err(Fault::unsupported(format_args!("a call to `@{}`, which a pass introduced", call.name)));
            }
            Some(declared) if !is_extended(&declared) => bridged(declared),
            _ => declared.and_then(bridged).or_else(|| bridged(call.signature)),
        };
        let (bridge, signature) =
            found.ok_or_else(|| Fault::unsupported(format_args!("the signature of `{}`", call.name)))?;
        let callee = Callee {
            name: call.name.into(),
            parameters: signature.parameters.into_iter().map(Arc::new).collect(),
            results: signature.results,
            bridge,
        };
        Ok(self.callees.entry(key).or_insert(Arc::new(callee)).clone())
    }
}

/// A hash of the arguments in which all NaNs are alike; `None` unless they are all defined.
fn fingerprint(values: &[Seen]) -> Option<u64> {
    values.iter().try_fold(0, |hash, seen| {
        let Seen::Value(port, datum) = seen else { return None };
        // Buffers are often handed over unwritten, for the callee to fill, and then decide nothing.
        if port.kind != PortKind::Plain && port.kind != PortKind::Tensor {
            return Some(FxBuildHasher.hash_one((hash, &datum.shape)));
        }
        port.scalars_in(datum.words.len()).try_fold(hash, |hash, (scalar, start)| {
            let words = &datum.scalar(scalar, start)[..];
            let is_nan = matches!(scalar, ScalarType::Float(format) if format.unpack(Word::join(words)).is_nan());
            words
                .iter()
                .all(|word| word.is_defined())
                .then(|| FxBuildHasher.hash_one((hash, if is_nan { &[] } else { words })))
        })
    })
}

impl Host for Recorder {
    fn step(&mut self, step: &referee_interp::trace::Step) -> Result<()> {
        if self.steps.len() < crate::runs::MOST_STEPS {
            self.steps.push(crate::TracedStep::new(step));
        }
        Ok(())
    }

    fn print(&mut self, printed: Printed) -> Result<()> {
        let (word, scalar) = match printed {
            Printed::Incidental(_) => return Ok(()),
            Printed::Text(text) => {
                return text.split_inclusive(|&byte| byte == b'\n').try_for_each(|line| self.record_text(line));
            }
            Printed::Signed(word) | Printed::Unsigned(word) => (word, ScalarType::Int(64)),
            Printed::Float(word, format) => (word, ScalarType::Float(format)),
            Printed::Formatted { word, ty, .. } => match ty.as_float() {
                // C passes every float to `printf` as a double.
                Some(format) if word.is_defined() => {
                    (Word::new(format.to_f64(word.bits.into()).to_bits()), ScalarType::Float(Format::F64))
                }
                Some(_) => (word, ScalarType::Float(Format::F64)),
                None => (word.extended(ty.bit_width().unwrap_or(64).min(64)), ScalarType::Int(64)),
            },
        };
        if let Entry::Vacant(entry) = self.number_ports.entry(scalar) {
            let ty = if let ScalarType::Float(format) = scalar { Type::float(format) } else { Type::integer(64) };
            entry.insert(Arc::new(Port::new(&ty, 1)?));
        }
        self.record(Observation::of(
            Subject::Number,
            Seen::Value(self.number_ports[&scalar].clone(), Datum::new(Shape::new(), Packed::filled(word, 1))),
        ))
    }

    /// Opaque code gives a seeded function of its name, its arguments and how often it has had those before.
    /// A declared function also overwrites the buffers that it is given.
    fn call(&mut self, memory: &mut Memory, call: &ExternalCall) -> Result<Vec<Value>> {
        if let Some(results) = self.semantics.as_ref().and_then(|semantics| semantics(memory, call)) {
            return results;
        }
        let callee = self.callee(call)?;
        let (mut data, mut views) = (Vec::new(), Vec::new());
        callee.bridge.parameters.lift(
            callee.parameters.iter().map(|port| &**port),
            call.arguments,
            memory,
            |datum, view| {
                data.push(datum);
                views.push(view);
            },
        );
        let mut ports: Vec<_> = callee.parameters.iter().collect();
        let exposed = if call.attributes.is_none() { self.exposed.clone() } else { Vec::new() };
        for (port, view) in &exposed {
            ports.push(port);
            data.push(contents(port, view, memory));
            views.push(Some(view.clone()));
        }
        let values = ports
            .iter()
            .zip(data)
            .map(|(port, datum)| Seen::new(port, datum))
            .collect::<Result<smallvec::SmallVec<_>>>()?;
        let arguments = fingerprint(&values);
        let key = FxBuildHasher.hash_one((call.name, call.attributes, arguments));
        let repeats = self.repeats.entry(key).and_modify(|count| *count += 1).or_default();
        let mut random = fastrand::Rng::with_seed(FxBuildHasher.hash_one((self.seed, key, *repeats)));
        let shapes: Vec<_> = values.iter().filter_map(Seen::datum).map(|datum| datum.shape.clone()).collect();
        self.record(Observation { subject: Subject::Call(callee.name.clone()), values })?;

        let tainted =
            |words: Packed| if arguments.is_some() { words } else { Packed::filled(Word::UNDEFINED, words.len()) };
        let writes = call.attributes.is_none() && self.writes(&callee.name, memory);
        for (port, view) in ports.iter().zip(views).filter(|(port, _)| port.kind == PortKind::Buffer && writes) {
            let is_writable = |view: &View| {
                memory.allocation(view.aligned).is_some_and(|it| it.storage != referee_interp::Storage::Constant)
            };
            if let Some(view) = view.filter(is_writable) {
                self.outcome.used_seed = true;
                let words = opaque_words(&port.scalars, view.element_count() as usize, &mut random);
                view.store_tensor(memory, &port.element, &tainted(words))?;
            }
        }
        let results = callee.results.iter().map(|port| opaque_datum(port, &shapes, &mut random));
        let results: Vec<_> = results.map(|datum| Datum { words: tainted(datum.words), ..datum }).collect();
        self.outcome.used_seed |= !results.is_empty();
        if call.attributes.is_some() {
            self.outcome.unknown_op = Some(callee.name.clone());
        }
        callee.bridge.results.lower(callee.results.iter().zip(&results), &[], memory, &mut Vec::new())
    }

    fn successor(&mut self, count: usize) -> Result<usize> {
        self.choose(FxBuildHasher.hash_one(self.outcome.events.len())).map(|bits| bits as usize % count)
    }

    fn choose(&mut self, key: u64) -> Result<u64> {
        self.outcome.used_seed = true;
        Ok(fastrand::Rng::with_seed(FxBuildHasher.hash_one((self.seed, key))).u64(..))
    }

    fn initialise(&mut self, memory: &mut Memory, global: &Operation, address: u64, layout: &Layout) -> Result<bool> {
        // The host knows a SPIR-V buffer by its binding, whatever its name.
        let binding = global.integer("descriptor_set").zip(global.integer("binding"));
        let key = binding.map_or(FxBuildHasher.hash_one((self.seed, global.symbol_name())), |it| {
            FxBuildHasher.hash_one((self.seed, it))
        });
        let mut random = fastrand::Rng::with_seed(key);
        self.outcome.used_seed = true;
        memory.store(address, layout, &opaque_words(&layout.scalars(), 1, &mut random).to_vec()).map(|()| true)
    }
}
