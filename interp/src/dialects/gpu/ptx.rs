//! Inline PTX, as far as MLIR's lowerings write it. Each instruction runs as the operation that it stands for.

use referee_ir::{Operation, ValueId};
use rustc_hash::FxHashMap;

use super::barriers::{self, Action};
use super::mma::pointer;
use super::nvgpu::{self, Rows};
use super::nvvm_matrices::ptx_element;
use super::product::Sparsity;
use super::tma::TileCopy;
use crate::decode::Decoder;
use crate::exec::{Instr, Label, Scope, Slot};
use crate::fault::{OrMalformed, well_formed};
use crate::{Fault, Result};

/// As in `@p mbarrier.init.shared.b64 [$0], $1`.
struct Instruction<'t> {
    guard: Option<&'t str>,
    /// The parts of its name.
    opcode: Vec<&'t str>,
    /// An address or a vector has several names or numbers.
    operands: Vec<Vec<&'t str>>,
}

impl<'t> Instruction<'t> {
    fn parse(text: &'t str) -> Instruction<'t> {
        let word = |text: &'t str| text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
        let (guard, text) = text.strip_prefix('@').map(word).map_or((None, text), |(guard, rest)| (Some(guard), rest));
        let ((opcode, rest), mut depth) = (word(text), 0);
        let separates = |c: char| {
            depth += i32::from("[{".contains(c)) - i32::from("]}".contains(c));
            c == ',' && depth == 0
        };
        let atoms = |operand: &'t str| {
            operand.split(|c: char| c.is_whitespace() || ",[]{}".contains(c)).filter(|it| !it.is_empty()).collect()
        };
        let operands = rest.split(separates).map(atoms).filter(|atoms: &Vec<_>| !atoms.is_empty()).collect();
        Instruction { guard, opcode: opcode.split('.').collect(), operands }
    }

    fn says(&self, part: &str) -> bool {
        self.opcode.contains(&part)
    }

    fn unsupported(&self) -> Fault {
        Fault::unsupported(format_args!("the inline instruction `{}` with these operands", self.opcode.join(".")))
    }
}

struct Assembler<'d, 'p> {
    d: &'d mut Decoder<'p>,
    op: &'p Operation,
    /// `$0` and on are first the outputs, then the operands.
    outputs: usize,
    predicates: FxHashMap<&'p str, Slot>,
    /// Each with whether it has been passed.
    labels: FxHashMap<&'p str, (Label, bool)>,
}

/// An integer in decimal, or in hexadecimal after `0x`.
pub fn number(atom: &str) -> Option<i64> {
    atom.strip_prefix("0x").map_or(atom.parse().ok(), |digits| i64::from_str_radix(digits, 16).ok())
}

fn position(atom: &str) -> Option<usize> {
    atom.strip_prefix('$')?.parse().ok()
}

impl<'p> Assembler<'_, 'p> {
    fn input(&self, atom: &str) -> Result<ValueId> {
        let value = position(atom).and_then(|at| self.op.operands.get(at.checked_sub(self.outputs)?));
        value.copied().ok_or_else(|| Fault::unsupported(format_args!("the inline operand `{atom}`")))
    }

    fn inputs(&self, atoms: &[&str]) -> Result<Vec<ValueId>> {
        atoms.iter().map(|atom| self.input(atom)).collect()
    }

    fn slot(&mut self, atom: &str) -> Result<Slot> {
        match (number(atom), self.predicates.get(atom)) {
            (Some(number), _) => self.d.index_constant(number),
            (_, Some(&predicate)) => Ok(predicate),
            _ => Ok(self.d.word_slots(&[self.input(atom)?])?[0]),
        }
    }

    fn slots(&mut self, atoms: &[&str]) -> Result<Vec<Slot>> {
        atoms.iter().map(|atom| self.slot(atom)).collect()
    }

    /// Where an instruction's result goes: nowhere, a predicate, or the only output.
    fn destination(&mut self, atom: &str) -> Result<Slot> {
        match (atom, self.predicates.get(atom)) {
            (_, Some(&predicate)) => Ok(predicate),
            ("_", _) => self.d.temporary(1),
            ("$0", _) if self.outputs == 1 => self.d.result(self.op, 0)?.part(0, 1),
            _ => Err(Fault::unsupported(format_args!("the inline destination `{atom}`"))),
        }
    }

    fn label(&mut self, name: &'p str) -> &mut (Label, bool) {
        self.labels.entry(name).or_insert_with(|| (self.d.label(), false))
    }

    fn statement(&mut self, mut text: &'p str) -> Result<()> {
        let is_name = |text: &str| text.chars().all(|c| c.is_alphanumeric() || c == '_');
        while let Some((name, rest)) = text.split_once(':').filter(|(name, _)| is_name(name)) {
            let (label, is_passed) = *self.label(name);
            well_formed(!is_passed, "labels that differ")?;
            self.labels.insert(name, (label, true));
            self.d.mark(label);
            text = rest.trim();
        }
        if text.is_empty() {
            return Ok(());
        }
        let (instruction, end) = (Instruction::parse(text), self.d.label());
        if let Some(guard) = instruction.guard {
            let predicate = self.slot(guard.trim_start_matches('!'))?;
            self.d.branch(predicate, guard.starts_with('!'), end);
        }
        self.instruction(&instruction)?;
        self.d.mark(end);
        Ok(())
    }

    fn instruction(&mut self, it: &Instruction<'p>) -> Result<()> {
        let operands: Vec<_> = it.operands.iter().map(Vec::as_slice).collect();
        match (&it.opcode[..], &operands[..]) {
            (["", "reg"], [[".pred", name]]) => self.d.temporary(1).map(|slot| _ = self.predicates.insert(name, slot)),
            (["bra", ..], [[name]]) => {
                // No instruction here computes, so only other threads can end a loop.
                let (target, is_backwards) = *self.label(name);
                if is_backwards {
                    self.d.collective(Scope::Retry, |_, _| Ok(()))?;
                }
                self.d.push(Instr::Jump(target));
                Ok(())
            }
            (["prefetch", ..] | ["fence", "proxy" | "mbarrier_init", ..], _) => Ok(()),
            (["cp", "async", "bulk", "commit_group" | "wait_group", ..], _) => Ok(()),
            (["mbarrier", ..], _) => self.barrier(it, &operands),
            (["bar", verb @ ("arrive" | "sync")], [[id], threads @ ..]) => {
                let (id, threads) = (self.slot(id)?, self.slots(&threads.concat())?.pop());
                barriers::numbered(self.d, Some(id), threads, *verb == "sync")
            }
            (["cp", "async", "bulk", "tensor", ..], _) => self.tile_copy(it, &operands),
            (["cp", "async", "ca" | "cg", "shared", "global"], [[target], [source], [size], [read]]) => {
                let stated = || self.d.definition(self.input(size).ok()?)?.integer("value");
                let size = number(size).or_else(stated).ok_or_else(|| it.unsupported())?;
                let (places, read) = ([pointer(self.slot(target)?), pointer(self.slot(source)?)], self.slot(read)?);
                nvgpu::start_copy(self.d, places, size as u64, Some((read, 8)))
            }
            (["stmatrix", ..], [[row], registers]) if it.says("m8n8") => {
                let (row, registers) = (pointer(self.slot(row)?), self.inputs(registers)?);
                if !it.says(&format!("x{}", registers.len())) {
                    return Err(it.unsupported());
                }
                Rows::new(self.d, &registers, row, it.says("trans"))?.store(self.d)
            }
            (["mma", "sp", ..], _) => self.sparse_product(it, &operands),
            _ => Err(it.unsupported()),
        }
    }

    fn barrier(&mut self, it: &Instruction, operands: &[&[&str]]) -> Result<()> {
        let (action, out, address, number) = match (&it.opcode[1..], operands) {
            (["init", ..], [[address], [count]]) => (Action::Init, &"_", address, count),
            (["arrive", "expect_tx", ..], [[out], [address], [bytes]]) => {
                (Action::ExpectAndArrive, out, address, bytes)
            }
            (["try_wait" | "test_wait", "parity", ..], [[out], [address], [parity], ..]) => {
                (Action::TestParity, out, address, parity)
            }
            _ => return Err(it.unsupported()),
        };
        let (out, address, number) = (self.destination(out)?, pointer(self.slot(address)?), self.slot(number)?);
        // A loop lets other threads run when it goes round.
        let emit = if self.labels.is_empty() { barriers::emit } else { barriers::once };
        emit(self.d, address, action, number, out)
    }

    fn tile_copy(&mut self, it: &Instruction, operands: &[&[&str]]) -> Result<()> {
        const KNOWN: &str = "shared::cluster shared::cta global tile im2col mbarrier::complete_tx::bytes bulk_group \
            multicast::cluster L2::cache_hint";
        let [rank, parts @ ..] = &it.opcode[4..] else { return Err(it.unsupported()) };
        let (is_load, mut rest) = (parts.first() != Some(&"global"), operands.iter().copied());
        let mut next =
            |is_there: bool| if is_there { rest.next().ok_or_else(|| it.unsupported()) } else { Ok(&[][..]) };
        let (first, second) = (next(true)?, next(true)?);
        let (&[shared], [map, corner @ ..]) = (if is_load { (first, second) } else { (second, first) }) else {
            return Err(it.unsupported());
        };
        let (barrier, offsets) =
            (self.slots(next(is_load)?)?.pop().map(pointer), self.slots(next(it.says("im2col"))?)?);
        let multicast = self.slots(next(it.says("multicast::cluster"))?)?.pop();
        next(it.says("L2::cache_hint"))?;
        let is_known = |part: &&str| KNOWN.split(' ').any(|known| known == *part);
        if rest.next().is_some() || *rank != format!("{}d", corner.len()) || !parts.iter().all(is_known) {
            return Err(it.unsupported());
        }
        let copy = TileCopy::new(self.slot(map)?, pointer(self.slot(shared)?), self.slots(corner)?);
        TileCopy { barrier, offsets, multicast, ..copy }.emit(self.d, None)
    }

    fn sparse_product(&mut self, it: &Instruction, operands: &[&[&str]]) -> Result<()> {
        let (
            [_, _, "sync", "aligned", shape, "row", "col", .., result_type, a_type, b_type, c_type],
            [out, a, b, c, [places], [selector]],
        ) = (&it.opcode[..], operands)
        else {
            return Err(it.unsupported());
        };
        let shape: Vec<_> = shape.split(['m', 'n', 'k']).filter_map(|size| size.parse().ok()).collect();
        let is_whole_result = out.iter().map(|atom| position(atom)).eq((0..self.outputs).map(Some));
        let (Ok(shape), Some(selector), true) =
            (shape.try_into(), number(selector), is_whole_result && result_type == c_type)
        else {
            return Err(it.unsupported());
        };
        let sparsity = Sparsity { places: self.d.slot(self.input(places)?)?, selector: selector as usize };
        let elements = [ptx_element(a_type)?, ptx_element(b_type)?, ptx_element(c_type)?];
        let [a, b, c] = [self.inputs(a)?, self.inputs(b)?, self.inputs(c)?];
        nvgpu::multiply(self.d, self.op, shape, [&a, &b, &c], elements, it.says("satfinite"), Some(sparsity))
    }
}

pub fn inline_assembly<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let text = op.string("asm_string").or_malformed("assembly")?.trim();
    let text = text.strip_prefix('{').and_then(|inside| inside.strip_suffix('}')).unwrap_or(text);
    let outputs = op.string("constraints").unwrap_or_default().matches('=').count();
    let mut assembler = Assembler { d, op, outputs, predicates: FxHashMap::default(), labels: FxHashMap::default() };
    text.split(';').try_for_each(|statement| assembler.statement(statement.trim()))?;
    let is_complete =
        assembler.labels.values().all(|&(_, is_passed)| is_passed) && assembler.d.places(&op.results).is_ok();
    if is_complete && !text.is_empty() { Ok(()) } else { Err(Fault::unsupported("this inline assembly")) }
}
