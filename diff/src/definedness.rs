//! Whether a program has any input on which it means something.

use referee_interp::{Fault, Limits, Options, Program, Result};
use referee_ir::{Fingerprints, Module, SymbolId};

use crate::Settings;
use crate::inputs::{self, Inputs};
use crate::runner::{Interface, Runner};

const MOST_INPUTS: u64 = 500;
/// For all inputs of a function together. One input gets at most a quarter.
const STEP_BUDGET: u64 = 40_000_000;

/// From the best to the worst.
#[derive(Clone, Debug)]
pub enum Definedness {
    /// Each entry point finishes on some input.
    Defined,
    /// An unsupported operation or a limit is in the way.
    Unknown(String),
    /// On every input tried; `fault` is how it went wrong on one.
    Undefined { function: String, fault: Fault },
}

/// How `function` fails if it does so on every input tried. A fault that is not the program's own comes first.
fn find_input(program: &Program, function: SymbolId, used: &[SymbolId], settings: &Settings) -> Result<()> {
    let interface = Interface::new(program, function, used, settings.semantics.clone())?;
    let ports = &interface.signature.parameters;
    if let Some(obstacle) = ports.iter().find_map(inputs::obstacle) {
        return Err(Fault::unsupported(obstacle));
    }
    let mut runner =
        Runner::new(program, function, &interface, None).ok_or_else(|| Fault::unsupported("this signature"))?;
    let code = used.iter().map(|&id| (program.module, program.symbols.get(id).op));
    let mut inputs = Inputs::new(ports, code, settings.seed);
    let limits = Limits { steps: settings.limits.steps.min(STEP_BUDGET / 4), foresee: true, ..settings.limits };
    let (mut outcome, mut steps) = (Ok(()), 0);
    for _ in 0..if ports.is_empty() { 1 } else { MOST_INPUTS } {
        let input = inputs.next();
        let Err(fault) = runner.run(&input, None, limits, 0) else { return Ok(()) };
        inputs.learn(Some(&fault));
        if outcome.as_ref().err().is_none_or(Fault::is_programs_own) {
            outcome = Err(fault);
        }
        steps += runner.steps_taken() + input.data.iter().map(|datum| datum.words.len() as u64).sum::<u64>();
        if steps > STEP_BUDGET {
            break;
        }
    }
    outcome
}

impl Definedness {
    /// Of the worst among the functions that nothing in `module` refers to.
    pub fn of(module: &Module, settings: &Settings) -> Definedness {
        let program = Program::new(module, Options::default());
        let (symbols, fingerprints) = (&program.symbols, Fingerprints::new(module, &program.symbols));
        let callees = |caller| symbols.references(caller).into_iter().filter(move |&callee| callee != caller);
        let called: rustc_hash::FxHashSet<_> = symbols.functions().flat_map(|(id, _)| callees(id)).collect();
        let mut worst = None;
        for (id, symbol) in
            symbols.functions().filter(|(id, it)| !called.contains(id) && it.op.dialect() != "transform")
        {
            match find_input(&program, id, &fingerprints.closure(id), settings) {
                Ok(()) => worst = worst.or(Some(Definedness::Defined)),
                Err(fault) if fault.is_programs_own() => {
                    return Definedness::Undefined { function: symbol.name.into(), fault };
                }
                Err(fault) => worst = Some(Definedness::Unknown(format!("@{}: {fault}", symbol.name))),
            }
        }
        worst.unwrap_or_else(|| Definedness::Unknown("there is no function to run".into()))
    }

    pub fn is_undefined(&self) -> bool {
        matches!(self, Definedness::Undefined { .. })
    }
}
