//! A region that one lane runs on behalf of its warp.

use referee_ir::{Operation, ValueId};

use crate::decode::Decoder;
use crate::exec::{Member, Place, Scope, Slot};
use crate::fault::{OrMalformed, check_equal, check_index, well_formed};
use crate::scalar::{IntFn, IntOp, IntPredicate, Kernel};
use crate::{Result, Shape, Words, for_each_index};

/// A value that lane 0 holds whole, and of which each lane holds a part.
struct Distribution {
    whole: Slot,
    part: Slot,
    /// For each lane, where each word of its part lies in the whole. Empty if the part is the whole.
    positions: Vec<Vec<usize>>,
}

impl Distribution {
    /// The parts are tiles of the whole, dealt out in row-major order.
    fn new(d: &Decoder, whole: (ValueId, Slot), part: (ValueId, Slot), lanes: usize) -> Result<Distribution> {
        let (outer, inner) = (d.vector_shape(d.ty(whole.0)), d.vector_shape(d.ty(part.0)));
        let mut distribution = Distribution { whole: whole.1, part: part.1, positions: Vec::new() };
        if whole.1.len == part.1.len {
            return Ok(distribution);
        }
        let tiles: Shape = outer.iter().zip(&inner).map(|(outer, inner)| outer / inner.max(&1)).collect();
        let fits = outer.len() == inner.len() && tiles.iter().product::<usize>() == lanes;
        well_formed(fits && whole.1.len as usize == lanes * part.1.len as usize, "one part for each lane")?;
        let words = part.1.len as usize / inner.iter().product::<usize>();
        for_each_index(&tiles, |tile| {
            let mut own = Vec::new();
            for_each_index(&inner, |at| -> Result<()> {
                let step = |flat, axis| flat * outer[axis] + tile[axis] as usize * inner[axis] + at[axis] as usize;
                let first = (0..outer.len()).fold(0, step) * words;
                own.extend(first..first + words);
                Ok(())
            })
            .map(|()| distribution.positions.push(own))
        })?;
        Ok(distribution)
    }

    fn gather(&self, members: &mut [Member], ids: &[usize], leader: usize) {
        let mut whole =
            Words::from(&members[leader].frame[if self.positions.is_empty() { self.part } else { self.whole }]);
        for (member, positions) in members.iter().zip(ids).filter_map(|(it, &id)| Some((it, self.positions.get(id)?))) {
            positions.iter().zip(&member.frame[self.part]).for_each(|(&at, &word)| whole[at] = word);
        }
        members[leader].frame.set_words(self.whole, whole);
    }

    fn scatter(&self, members: &mut [Member], ids: &[usize], leader: usize) {
        let whole = Words::from(&members[leader].frame[self.whole]);
        for (member, &id) in members.iter_mut().zip(ids) {
            match self.positions.get(id) {
                Some(positions) => member.frame.set_words(self.part, positions.iter().map(|&at| whole[at])),
                None => member.frame.set_words(self.part, whole.iter().copied()),
            }
        }
    }
}

type Move = fn(&Distribution, &mut [Member], &[usize], usize);

/// Has the warp meet and move `values`, if there are any.
fn meet(d: &mut Decoder, lane_id: Slot, lanes: usize, values: Vec<Distribution>, carry: Move) -> Result<()> {
    if values.is_empty() {
        return Ok(());
    }
    d.collective(Scope::Subgroup, move |machine, members| {
        if machine.thread()?.launch.subgroup_size != lanes {
            return Err(crate::Fault::unsupported("a warp of another size than the launch's subgroups"));
        }
        check_equal("the number of lanes", lanes as i64, members.len() as i64)?;
        let id = |member: &Member| {
            let id = member.frame.index(lane_id)?;
            check_index(0, id, lanes as i64).map(|()| id as usize)
        };
        let ids = members.iter().map(id).collect::<Result<Vec<_>>>()?;
        let leader = ids.iter().position(|&id| id == 0).ok_or(crate::Undefined::Rule("no lane has the id 0"))?;
        values.iter().for_each(|value| carry(value, members, &ids, leader));
        Ok(())
    })
}

pub fn execute_on_lane_0<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let lanes = op.integer("warp_size").and_then(|size| usize::try_from(size).ok()).or_malformed("a warp size")?;
    let (lane_id, block) = (d.word_operand(op, 0)?, d.block(op, 0)?);
    let yielded = &block.terminator().or_malformed("a terminator")?.operands;
    well_formed(block.arguments.len() + 1 == op.operands.len(), "an argument for each operand")?;
    let (mut arguments, mut results) = (Vec::new(), Vec::new());
    for (&whole, &part) in block.arguments.iter().zip(&op.operands[1..]) {
        let slot = d.define(whole)?.slot()?;
        arguments.push(Distribution::new(d, (whole, slot), (part, d.slot(part)?), lanes)?);
    }
    for (&whole, &part) in yielded.iter().zip(&op.results) {
        let slots = (d.fresh(d.ty(whole))?.slot()?, d.define(part)?.slot()?);
        results.push(Distribution::new(d, (whole, slots.0), (part, slots.1), lanes)?);
    }
    let wholes: Vec<_> = results.iter().map(|result| Place::Words(result.whole)).collect();
    meet(d, lane_id, lanes, arguments, Distribution::gather)?;
    let (is_first, zero, end) = (d.temporary(1)?, d.index_constant(0)?, d.label());
    d.apply(Kernel::int(IntFn::new(IntOp::Compare(IntPredicate::Eq), 64)), &[lane_id, zero], is_first)?;
    d.branch(is_first, false, end);
    d.inline_block(block, |d, terminator| d.pass(&terminator.operands, &wholes))?;
    d.mark(end);
    meet(d, lane_id, lanes, results, Distribution::scatter)
}
