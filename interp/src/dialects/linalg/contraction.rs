//! A body that adds a product to its output, where each factor comes from one input.
//!
//! Whatever leads to a factor, such as a widening or a zero point, is then done once for each element.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::operand::{Cursor, Operand};
use super::rows::Rows;
use crate::exec::Frame;
use crate::packed::CHUNK;
use crate::scalar::products::Products;
use crate::{Machine, Packed, Result};

/// Below this many points for each element, copying the operands costs more than it saves.
const ENOUGH_REUSE: u64 = 2;

struct Factor {
    input: usize,
    /// The register of the input's element, and that of the factor.
    argument: usize,
    register: usize,
    /// The steps from one to the other.
    steps: Vec<usize>,
}

pub struct Contraction {
    products: Products,
    factors: [Factor; 2],
}

impl Contraction {
    pub fn of(rows: &Rows, operands: &[Operand]) -> Option<Contraction> {
        let ([earlier @ .., multiply, add], [inputs @ .., [Some(old), Some(new)]]) =
            (&rows.steps[..], &rows.operands[..])
        else {
            return None;
        };
        let mut axes = operands.last()?.map.as_projection()?;
        axes.sort();
        let is_sum =
            add.out == *new && [[*old, multiply.out], [multiply.out, *old]].iter().any(|it| *it == add.operands[..2]);
        let has_one_output = inputs.iter().all(|[_, yielded]| yielded.is_none());
        if !is_sum || !has_one_output || !rows.variables.is_empty() || axes.windows(2).any(|pair| pair[0] == pair[1]) {
            return None;
        }
        // The operand that each register depends on. One that is not listed is the same at all points.
        let arguments =
            rows.operands.iter().enumerate().filter_map(|(operand, [argument, _])| Some(((*argument)?, operand)));
        let mut origins: FxHashMap<usize, usize> = arguments.collect();
        for step in earlier {
            let mut sources = step.operands.iter().filter_map(|register| origins.get(register).copied());
            if let Some(origin) = sources.next() {
                sources.all(|other| other == origin).then_some(())?;
                origins.insert(step.out, origin);
            }
        }
        let factor = |register: usize| {
            let input = *origins.get(&register)?;
            let leads_here = |&at: &usize| origins.get(&earlier[at].out).is_none_or(|&origin| origin == input);
            let steps = (0..earlier.len()).filter(leads_here).collect();
            Some(Factor { input, argument: inputs.get(input)?[0]?, register, steps })
        };
        let factors = [factor(multiply.operands[0])?, factor(multiply.operands[1])?];
        let uses_all =
            origins.iter().all(|(register, &origin)| register == old || factors.iter().any(|it| it.input == origin));
        Products::of(&multiply.kernel, &add.kernel)
            .filter(|_| uses_all)
            .map(|products| Contraction { products, factors })
    }

    /// Says whether it has run the operation. If not, the points have to run in the usual way.
    pub fn run(
        &self,
        rows: &Rows,
        machine: &mut Machine,
        frame: &Frame,
        cursors: &mut [Cursor],
        sizes: &[usize],
    ) -> Result<bool> {
        let points = sizes.iter().fold(1u64, |count, &size| count.saturating_mul(size as u64));
        let elements = cursors.iter().fold(0u64, |count, cursor| count.saturating_add(cursor.element_count()));
        let Some((output, inputs)) = cursors.split_last_mut() else { return Ok(false) };
        if points / ENOUGH_REUSE < elements || inputs.iter().any(|input| input.shares_allocation(output)) {
            return Ok(false);
        }
        let factors = self.factors.each_ref().map(|factor| factor.of_each(&inputs[factor.input], rows, machine, frame));
        let [Some(left), Some(right)] = factors else { return Ok(false) };
        let walks = [inputs[self.factors[0].input].walk(), inputs[self.factors[1].input].walk(), output.walk()];
        output.change_whole(&mut machine.memory, |sums| self.products.accumulate(sizes, walks, [&left, &right], sums))
    }
}

impl Factor {
    fn of_each<'c>(
        &self,
        input: &'c Cursor,
        rows: &Rows,
        machine: &mut Machine,
        frame: &Frame,
    ) -> Option<Cow<'c, Packed>> {
        let elements = input.whole(&mut machine.memory)?;
        if self.steps.is_empty() {
            return Some(elements);
        }
        let mut registers = rows.registers(frame, elements.len().min(CHUNK));
        let factors = Packed::build(elements.len(), 1, |start, row| -> Result<()> {
            elements.read(start, 1, registers.row(self.argument, row.len()));
            self.steps.iter().try_for_each(|&at| registers.apply(&rows.steps[at], &mut machine.latitude, row.len()))?;
            row.copy_from_slice(registers.row(self.register, row.len()));
            Ok(())
        });
        factors.ok().map(Cow::Owned)
    }
}
