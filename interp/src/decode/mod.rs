//! Turns a function into code. An operation is checked and resolved once; nothing looks up a name while running.
//!
//! An operation that cannot be decoded becomes an instruction that fails, so it matters only if it is reached.

mod control;
mod costs;
mod elementwise;
mod empty;
mod liveness;
mod places;
mod trace;
mod uses;

use referee_ir::{OpId, Operation, SymbolId, ValueId};
use rustc_hash::FxHashMap;

pub(crate) use control::Bounds;
pub(crate) use elementwise::Application;
use liveness::LastUses;
use uses::Uses;

use crate::dialects::gpu;
use crate::exec::{Code, Collective, Frame, Function, Instr, Label, Member, Place, Scope, Slot};
use crate::fault::OrMalformed;
use crate::scalar::Freedom;
use crate::{Fault, Machine, Program, Result, Word, runtime, table};

pub struct Decoder<'p> {
    pub program: &'p Program<'p>,
    /// The function that is being decoded.
    pub symbol: SymbolId,
    code: Code,
    /// The instruction that each label stands before.
    labels: Vec<u32>,
    /// Instructions before this one may be jumped over, so they must stay as they are.
    last_label: usize,
    /// The labels and arguments of the blocks of the region that is being decoded.
    blocks: Vec<(Label, Vec<Place>)>,
    template: Frame,
    /// A value with no place fails whatever uses it.
    places: FxHashMap<ValueId, Result<Place>>,
    constants: FxHashMap<Word, Slot>,
    layouts: std::cell::RefCell<FxHashMap<referee_ir::Type, Result<crate::Layout>>>,
    uses: Uses<'p>,
    last_uses: LastUses<'p>,
    /// Freedom that float operations have from their surroundings.
    granted: FxHashMap<OpId, Freedom>,
    current: OpId,
    keeps_operands: bool,
    /// The operations whose regions are being decoded, outermost first.
    enclosing: Vec<&'p Operation>,
    recorded: Option<Vec<Application>>,
    /// The mask of a `vector.mask`, until the operation inside takes it.
    pub(crate) outer_mask: Option<ValueId>,
}

impl<'p> Decoder<'p> {
    /// Decodes the first region of a function, or the initialiser of a global.
    pub(crate) fn function(program: &'p Program<'p>, symbol: SymbolId) -> Result<Function> {
        let op = program.symbols.get(symbol).op;
        let entry = op.body().or_malformed("a function with a body")?;
        let mut decoder = Decoder {
            program,
            symbol,
            code: Code::default(),
            labels: Vec::new(),
            last_label: 0,
            blocks: Vec::new(),
            template: Frame::default(),
            places: FxHashMap::default(),
            constants: FxHashMap::default(),
            layouts: Default::default(),
            uses: Uses::of(op),
            last_uses: LastUses::of(program.module, op),
            granted: FxHashMap::default(),
            current: op.id,
            keeps_operands: false,
            enclosing: Vec::new(),
            recorded: None,
            outer_mask: None,
        };
        let parameters = gpu::function_attributions(&mut decoder, op, &entry.arguments)?;
        let declared = op.attribute("function_type").and_then(|ty| ty.as_type()?.as_function());
        let taken = entry.arguments[..parameters].iter().map(|&value| decoder.ty(value));
        crate::fault::well_formed(declared.is_none_or(|ty| taken.eq(&ty.inputs)), "a body that fits the signature")?;
        let arguments = decoder.define_all(&entry.arguments[..parameters])?;
        let buffers = decoder.places(&entry.arguments[parameters..])?;
        decoder.inline(&op.regions[0], &[&arguments[..], &buffers].concat(), &[])?;
        decoder.push(Instr::Fail(Fault::malformed("expected a return at the end of the function")));
        let operands = op.descendants().map(|op| (op.id, op.operands.as_slice().into())).collect();
        Ok(Function {
            code: decoder.finish_code(),
            arguments,
            template: decoder.template,
            operands,
            places: decoder.places,
        })
    }

    pub fn push(&mut self, instruction: Instr) {
        self.code.instructions.push(instruction);
        self.code.ops.push(self.current);
    }

    /// Adds a closure as the next instruction.
    pub fn emit(&mut self, run: impl Fn(&mut Machine, &mut Frame) -> Result<()> + Send + Sync + 'static) -> Result<()> {
        self.push(Instr::Closure(Box::new(run)));
        Ok(())
    }

    /// Adds an instruction at which a GPU thread waits for the others of `scope`. Then `run` runs once for them all.
    pub fn collective(
        &mut self,
        scope: Scope,
        run: impl Fn(&mut Machine, &mut [Member]) -> Result<()> + Send + Sync + 'static,
    ) -> Result<()> {
        self.push(Instr::Wait(Box::new(Collective { scope, run: Box::new(run) })));
        Ok(())
    }

    fn finish_code(&mut self) -> Code {
        let mut code = std::mem::take(&mut self.code);
        code.finish(&self.labels);
        code
    }

    /// Decodes one operation into the present code.
    pub fn operation(&mut self, op: &'p Operation) {
        let decode: table::Decode = match table::find(&op.name) {
            Some(def) => def.decode,
            None if op.regions.is_empty() && !table::knows_dialect(op.dialect()) => match op.successors[..] {
                [] => |d, op| runtime::unknown_operation(d, op),
                _ => |d, op| crate::dialects::cf::unknown_branch(d, op),
            },
            None => |_, op| Err(Fault::unsupported(format_args!("the operation `{}`", op.name))),
        };
        self.attempt(op, |decoder| {
            let length = decoder.code.instructions.len();
            decoder.refuse_empty_values(op)?;
            gpu::keep_lockstep(decoder, op)?;
            decode(decoder, op)?;
            match decoder.code.instructions.get(length..).and_then(<[_]>::last) {
                None | Some(Instr::Jump(_) | Instr::Return(_) | Instr::Fail(_)) => Ok(()),
                Some(_) => decoder.charge(op),
            }
        });
    }

    /// Runs `decode` on behalf of `op`. If it fails, what it emitted gives way to an instruction that fails.
    pub fn attempt(&mut self, op: &Operation, decode: impl FnOnce(&mut Self) -> Result<()>) {
        let (outer, length) = (std::mem::replace(&mut self.current, op.id), self.code.instructions.len());
        if let Err(fault) = decode(self) {
            self.code.instructions.truncate(length);
            self.code.ops.truncate(length);
            op.results.iter().for_each(|&result| self.fail_at_use(result, fault.clone()));
            self.push(Instr::Fail(fault));
        }
        self.current = outer;
    }

    /// The symbol that the attribute `name` of `op` refers to.
    pub fn referenced(&self, op: &Operation, name: &str) -> Result<SymbolId> {
        let path = op.attribute(name).and_then(|attribute| attribute.as_symbol_ref());
        path.and_then(|path| self.program.symbols.resolve(self.symbol, path)).or_malformed("a symbol that is defined")
    }

    /// The operation that defines `value`; `None` for a block argument.
    pub fn definition(&self, value: ValueId) -> Option<&'p Operation> {
        self.uses.definition(value)
    }
}
