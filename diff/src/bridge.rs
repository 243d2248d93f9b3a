//! Carries values between the original signature and a stage's.
//!
//! A stage's types are flattened into atoms, each a tensor or a scalar. That makes a memref, its descriptor
//! struct and its expanded arguments the same thing, and likewise several results and one struct of them.

mod carrier;
mod equivalents;

use std::sync::Arc;

use referee_interp::{Fault, Layout, Memory, Result, ScalarType, Shape, Storage, Tensor, Value, View, Word, Words};
use referee_ir::dialects::gpu::passed_signature;
use referee_ir::{FunctionType, Module, Operation, Type};

use crate::inputs::Alias;
use crate::port::{Datum, LARGEST_DATUM, POINTEE_BYTES, Port, PortKind, Signature};
use carrier::{Atom, Carrier, Form};

/// Enough for any promise about alignment that a program makes of its arguments.
const BUFFER_ALIGNMENT: u64 = 4096;
/// What lies between the elements of a strided buffer: an unremarkable number in every format.
pub(crate) const GAP_BYTE: u64 = 0x3b;

/// One side of a signature: some ports, and the stage's values that carry them.
#[derive(Clone, Debug)]
pub(crate) struct Crossing {
    carriers: Vec<Carrier>,
    /// The words of each of the stage's values; `None` for a tensor.
    value_words: Vec<Option<usize>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Bridge {
    /// The original's parameters, then the results that have become out-parameters.
    pub parameters: Crossing,
    /// The results that are still returned.
    pub results: Crossing,
    pub has_out_parameters: bool,
    /// One for each of the original's results.
    pub routes: Vec<Route>,
    /// The routes once every result that is just an argument has been dropped.
    shortest_routes: Vec<Route>,
}

/// How a stage hands back a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    Returned,
    OutParameter,
    /// It is what the buffer of this argument holds at the end.
    Argument(usize),
}

/// What a bridge leads to.
#[derive(Clone, Copy)]
struct Stage {
    vscale: usize,
    /// Only an entry point's buffers may be encoded: opaque code writes to its buffers in the original's terms.
    is_entry: bool,
}

impl Crossing {
    fn new(ports: &[&Port], types: &[Type], stage: Stage, earlier: Option<&Crossing>) -> Option<Crossing> {
        let (mut atoms, mut value_words) = (Vec::new(), Vec::new());
        for ty in types {
            let layout = if ty.as_tensor().is_some() {
                None
            } else {
                Some(Layout::of(ty, stage.vscale).ok().filter(|layout| layout.words <= LARGEST_DATUM)?)
            };
            let scalars = layout.as_ref().map_or(vec![None], |layout| layout.scalars().into_iter().map(Some).collect());
            atoms.extend(
                scalars
                    .into_iter()
                    .enumerate()
                    .map(|(index, scalar)| Atom { scalar, starts: (index == 0).then_some(ty) }),
            );
            value_words.push(layout.map(|layout| layout.words));
        }
        // Lowering passes all memrefs of a function in one way.
        [[Form::Descriptor, Form::BarePointer], [Form::BarePointer, Form::Descriptor]].into_iter().find_map(
            |buffer_forms| {
                let mut rest = &atoms[..];
                let forms = [Form::Plain, Form::Tensor, Form::Unranked, buffer_forms[0], buffer_forms[1]];
                let carrier = |(index, port): (usize, &&Port)| {
                    let earlier = earlier.and_then(|crossing| crossing.carriers.get(index));
                    let (carrier, taken) = Carrier::find(port, &forms, rest, stage, earlier)?;
                    rest = &rest[taken..];
                    Some(carrier)
                };
                let carriers = ports.iter().enumerate().map(carrier).collect::<Option<_>>()?;
                rest.is_empty().then(|| Crossing { carriers, value_words: value_words.clone() })
            },
        )
    }

    pub fn narrows_index(&self) -> bool {
        self.carriers.iter().any(|carrier| !carrier.resized.is_empty())
    }

    /// Whether port number `index` lies in memory as the original's does.
    pub fn keeps_placement(&self, index: usize) -> bool {
        self.carriers[index].encoding.as_ref().is_none_or(|encoding| !encoding.is_mapped())
    }

    /// What `view` holds, which carries port number `index` in this `shape`.
    pub fn contents(
        &self,
        index: usize,
        port: &Port,
        shape: &Shape,
        view: &View,
        memory: &mut Memory,
    ) -> Result<Datum> {
        let carrier = &self.carriers[index];
        carrier.decode(contents(carrier.port(port), view, memory), || Some(shape.clone()))
    }

    /// The stage's values for `data`. Buffers are allocated, and `views` gets one entry for each datum.
    pub fn lower<'a>(
        &self,
        data: impl Iterator<Item = (&'a Port, &'a Datum)>,
        aliases: &[Alias],
        memory: &mut Memory,
        views: &mut Vec<Option<View>>,
    ) -> Result<Vec<Value>> {
        let (mut words, mut tensors) = (smallvec::SmallVec::<[Word; 8]>::new(), Vec::new());
        for ((port, datum), carrier) in data.zip(&self.carriers) {
            let (start, mut view) = (words.len(), None);
            let encoded = carrier.encoding.as_ref().map(|encoding| encoding.encode(datum));
            let (port, datum) = (carrier.port(port), encoded.as_ref().unwrap_or(datum));
            let mut place = |memory: &mut Memory| {
                let first = Alias::target(aliases, views.len());
                let is_alike = |&first: &usize| self.carriers[first].encoding.is_some() == encoded.is_some();
                let shared = first.map(|first| Some(first).filter(is_alike).and_then(|first| views[first].clone()));
                let placed = match shared {
                    Some(view) => view.ok_or_else(|| Fault::unsupported("one buffer that is passed in two forms"))?,
                    None => place(port, datum, memory)?,
                };
                Result::Ok(view.insert(placed).clone())
            };
            match carrier.form {
                Form::Plain => words.extend(datum.words.iter()),
                Form::Tensor => {
                    tensors.push(Arc::new(Tensor { shape: datum.shape.clone(), words: datum.words.clone() }))
                }
                Form::Descriptor => words.extend(place(memory)?.words()),
                Form::Unranked => words.extend(place(memory)?.unranked_words(memory)?),
                Form::BarePointer => words.push(Word::new(place(memory)?.aligned)),
            }
            resize(&mut words[start..], carrier.resized.iter().copied());
            views.push(view);
        }
        let (mut words, mut tensors) = (&words[..], tensors.into_iter());
        let value = |count: &Option<usize>| match count {
            Some(count) => words.split_off(..*count).map(|words| Value::Words(words.into())),
            None => tensors.next().map(Value::Tensor),
        };
        self.value_words
            .iter()
            .map(value)
            .collect::<Option<_>>()
            .ok_or_else(|| Fault::malformed("values that do not fit the signature"))
    }

    /// What the stage's `values` stand for. Each datum comes with the view that it was read from, if any.
    pub fn lift<'a>(
        &self,
        ports: impl Iterator<Item = &'a Port>,
        values: &[Value],
        memory: &mut Memory,
        mut each: impl FnMut(Result<Datum>, Option<View>),
    ) {
        let mut words = values.iter().filter(|value| matches!(value, Value::Words(_))).flat_map(Value::each_word);
        let mut tensors =
            values.iter().filter_map(|value| if let Value::Tensor(tensor) = value { Some(tensor) } else { None });
        for (original, carrier) in ports.zip(&self.carriers) {
            let port = carrier.port(original);
            let mut each = |datum, view| each(carrier.decode(datum, || original.fixed_shape()), view);
            let mut own: Words = words.by_ref().take(carrier.words).collect();
            resize(&mut own, carrier.resized.iter().map(|&(own, theirs)| (theirs, own)));
            let fixed_shape = || port.shape.iter().flatten().map(|size| size.unwrap_or(0) as usize).collect();
            let view = match carrier.form {
                _ if own.len() != carrier.words => Err(Fault::malformed("values that do not fit the signature")),
                Form::Plain => {
                    each(Ok(Datum::new(fixed_shape(), &own[..])), None);
                    continue;
                }
                Form::Tensor => {
                    each(
                        tensors
                            .next()
                            .map(|tensor| Datum::new(tensor.shape.clone(), tensor.words.clone()))
                            .ok_or_else(|| Fault::malformed("no tensor")),
                        None,
                    );
                    continue;
                }
                Form::BarePointer if port.kind == PortKind::Pointer => {
                    each(pointee(own[0], memory), None);
                    continue;
                }
                Form::BarePointer => own[0].require("the pointer").map(|aligned| {
                    let mut view = View { allocated: own[0], aligned, ..Datum::unwritten(fixed_shape()).view() };
                    port.layout.iter().for_each(|layout| view.adopt(layout));
                    view
                }),
                Form::Descriptor | Form::Unranked => View::read(&own, memory),
            };
            each(view.clone().and_then(|view| contents(port, &view, memory)), view.ok());
        }
    }
}

fn resize(words: &mut [Word], types: impl Iterator<Item = (ScalarType, ScalarType)>) {
    words
        .iter_mut()
        .zip(types)
        .for_each(|(word, (from, to))| *word = from.carrier(to).map_or(*word, |carry| carry(*word)));
}

/// A new buffer that holds `datum`.
fn place(port: &Port, datum: &Datum, memory: &mut Memory) -> Result<View> {
    let view = datum.view().allocate(memory, &port.element, BUFFER_ALIGNMENT, Storage::Heap)?;
    if datum.placement.is_some() {
        memory.fill(view.aligned, view.extent().unwrap_or(0) * port.element.size, Word::new(GAP_BYTE))?;
    }
    if !datum.words.is_empty() {
        view.store_tensor(memory, &port.element, &datum.words)?;
    }
    Ok(view)
}

pub(crate) fn contents(port: &Port, view: &View, memory: &mut Memory) -> Result<Datum> {
    view.load_all(memory, &port.element).map(|Tensor { shape, words }| Datum::new(shape, words))
}

/// The bytes that a pointer reaches or, if it reaches none, those of its address.
fn pointee(pointer: Word, memory: &mut Memory) -> Result<Datum> {
    let address = pointer.require("the pointer")?;
    let reach = memory
        .allocation(address)
        .filter(|it| it.live)
        .and_then(|it| it.size.checked_sub(address.checked_sub(it.base)?));
    let bytes: Vec<_> = match reach {
        Some(reach) => {
            (0..reach.min(POINTEE_BYTES as u64)).map(|at| memory.load_word(address + at, 8)).collect::<Result<_>>()?
        }
        // Where a dead allocation once lay depends on how many came before it.
        None if memory.allocation(address).is_some_and(|it| !it.live) => vec![Word::UNDEFINED.truncated(8); 8],
        None => address.to_le_bytes().map(|byte| Word::new(byte.into())).into(),
    };
    Ok(Datum::new([bytes.len()][..].into(), &bytes[..]))
}

impl Port {
    /// Whether a result of this port may turn into an out-parameter.
    pub(crate) fn is_array(&self) -> bool {
        matches!(self.kind, PortKind::Tensor | PortKind::Buffer)
    }
}

impl Bridge {
    /// `None` if we know of no lowering that turns `original` into `ty`.
    pub fn new(original: &Signature, ty: &FunctionType, vscale: usize) -> Option<Bridge> {
        Bridge::to(original, ty, Stage { vscale, is_entry: false }, None)
    }

    /// As [`Self::new`], for an entry point. `earlier` is the bridge to the stage before.
    pub fn to_entry(
        original: &Signature,
        module: &Module,
        function: &Operation,
        vscale: usize,
        earlier: Option<&Bridge>,
    ) -> Option<Bridge> {
        let mut bridge = Bridge::to(original, &passed_signature(function)?, Stage { vscale, is_entry: true }, earlier)?;
        let returned = bridge.shortest_routes.iter_mut().filter(|route| **route == Route::Returned);
        for (route, argument) in returned.zip(equivalents::returned_arguments(module, function)) {
            *route = argument.filter(|&at| at < original.parameters.len()).map_or(*route, Route::Argument);
        }
        Some(bridge)
    }

    fn to(original: &Signature, ty: &FunctionType, stage: Stage, earlier: Option<&Bridge>) -> Option<Bridge> {
        let plain = vec![Route::Returned; original.results.len()];
        let known = earlier.map_or([&plain; 2], |earlier| [&earlier.routes, &earlier.shortest_routes]);
        let with_out_parameters = |routes: &Vec<Route>| {
            let moves = |(&route, port): (&Route, &Port)| {
                if route == Route::Returned && port.is_array() { Route::OutParameter } else { route }
            };
            routes.iter().zip(&original.results).map(moves).collect()
        };
        [known[0].clone(), with_out_parameters(known[0]), known[1].clone(), plain.clone()].into_iter().find_map(
            |routes| {
                let by = |wanted| {
                    original.results.iter().zip(&routes).filter(move |(_, route)| **route == wanted).map(|it| it.0)
                };
                let parameters: Vec<_> = original.parameters.iter().chain(by(Route::OutParameter)).collect();
                let returned: Vec<_> = by(Route::Returned).collect();
                let earlier_results = earlier.filter(|it| it.routes == routes).map(|it| &it.results);
                Some(Bridge {
                    parameters: Crossing::new(&parameters, &ty.inputs, stage, earlier.map(|it| &it.parameters))?,
                    results: Crossing::new(&returned, &ty.results, stage, earlier_results)?,
                    has_out_parameters: routes.contains(&Route::OutParameter),
                    shortest_routes: routes.clone(),
                    routes,
                })
            },
        )
    }
}
