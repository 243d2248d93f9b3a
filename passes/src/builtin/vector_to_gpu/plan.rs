//! Works backwards from each write, to find the vectors that can be matrices and the form that each must take.

use referee_ir::{Module, OpId, Operation, Signedness, Type, TypeKind, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Form, Recipe, Role, Tile};
use crate::builtin::attributes::splat;
use crate::builtin::transfer::{Transfer, masked_operations};

/// A vector in one form.
pub type Need = (ValueId, Form);

#[derive(Default)]
pub struct Plan {
    /// The forms that each vector is needed in, each with how it is made and from what.
    pub steps: FxHashMap<ValueId, Vec<(Form, Recipe, Vec<Need>)>>,
    pub writes: FxHashMap<OpId, (Tile, Need)>,
    /// The planned vectors that other code still uses as vectors.
    pub kept: FxHashSet<ValueId>,
}

/// An operation and the number of one of its operands.
type Use<'m> = (&'m Operation, usize);

enum Definition<'m> {
    Result(&'m Operation),
    /// The body's argument for a value that an `scf.for` carries, with its initial and its next value.
    Carried([Use<'m>; 2]),
    /// The loop's result for that argument.
    Last(ValueId),
}

struct Planner<'m> {
    module: &'m Module,
    definitions: FxHashMap<ValueId, Definition<'m>>,
    plan: Plan,
    /// The operands that the plan turns into matrices.
    covered: FxHashSet<(OpId, usize)>,
    hopeless: FxHashSet<Need>,
}

pub fn plan(root: &Operation, module: &Module) -> Plan {
    let mut definitions = FxHashMap::default();
    for op in root.descendants() {
        definitions.extend(op.results.iter().map(|&result| (result, Definition::Result(op))));
        let Some(body) = op.body().filter(|_| op.is("scf.for")) else { continue };
        let Some(next) = body.terminator().filter(|last| last.is("scf.yield")) else { continue };
        for (at, (&argument, &result)) in body.arguments[1..].iter().zip(&op.results).enumerate() {
            definitions.insert(argument, Definition::Carried([(op, at + 3), (next, at)]));
            definitions.insert(result, Definition::Last(argument));
        }
    }
    let mut planner =
        Planner { module, definitions, plan: Plan::default(), covered: <_>::default(), hopeless: <_>::default() };
    let masked = masked_operations(root);
    for op in root.descendants().filter(|op| !masked.contains(&op.id)) {
        planner.add_write(op);
    }

    let Planner { mut plan, covered, .. } = planner;
    let uses =
        root.descendants().flat_map(|op| op.operands.iter().enumerate().map(|(at, &value)| ((op.id, at), value)));
    let mut pending: Vec<_> = uses.filter(|(place, _)| !covered.contains(place)).map(|(_, value)| value).collect();
    while let Some(value) = pending.pop() {
        if let Some(steps) = plan.steps.get(&value).filter(|_| plan.kept.insert(value)) {
            pending.extend(steps.iter().flat_map(|(_, _, inputs)| inputs).map(|(input, _)| *input));
        }
    }
    plan
}

fn is_one_of(element: &Type, names: &str) -> bool {
    names.split(' ').any(|name| name == element.to_string())
}

/// The kind of `gpu.subgroup_mma_elementwise` that does the same.
fn elementwise(name: &str) -> Option<&'static str> {
    Some(match name.strip_prefix("arith.")? {
        "addf" => "addf",
        "subf" => "subf",
        "mulf" => "mulf",
        "divf" => "divf",
        "negf" => "negatef",
        "maximumf" => "maxf",
        "minimumf" => "minf",
        "addi" => "addi",
        "subi" => "subi",
        "muli" => "muli",
        "divsi" => "divs",
        "divui" => "divu",
        "extf" => "extf",
        _ => return None,
    })
}

impl<'m> Planner<'m> {
    /// Adds `op` and all that leads to it, if it is a write, all of that converts, and some of it computes.
    fn add_write(&mut self, op: &'m Operation) -> Option<()> {
        let transfer = Transfer::of(op, self.module)?;
        let element = Some(transfer.vector.element.clone()).filter(|element| is_one_of(element, "f16 f32 i32"))?;
        let goal = (transfer.written?, Form { role: Role::Sum, transposed: false, element });
        let tile = Tile::of(&transfer, false)?;
        let (mut found, mut places, mut seen) = (Vec::new(), vec![(op.id, 0)], FxHashSet::default());
        let (mut pending, mut computes) = (vec![goal.clone()], false);
        while let Some(need) = pending.pop() {
            if self.plan.steps.get(&need.0).is_some_and(|steps| steps.iter().any(|(form, ..)| *form == need.1)) {
                computes = true;
            } else if seen.insert(need.clone()) {
                let Some((recipe, inputs)) = self.step(&need, &mut places).filter(|_| !self.hopeless.contains(&need))
                else {
                    self.hopeless.insert(goal);
                    return None;
                };
                computes |= matches!(recipe, Recipe::Multiply | Recipe::Elementwise(_));
                pending.extend(inputs.iter().cloned());
                found.push((need, recipe, inputs));
            }
        }
        if computes {
            for ((value, form), recipe, inputs) in found {
                self.plan.steps.entry(value).or_default().push((form, recipe, inputs));
            }
            self.covered.extend(places);
            self.plan.writes.insert(op.id, (tile, goal));
        }
        Some(())
    }

    /// How to make one matrix. The operands that this takes over are added to `places`.
    fn step(&self, (value, form): &Need, places: &mut Vec<(OpId, usize)>) -> Option<(Recipe, Vec<Need>)> {
        let vector = self.module.type_of(*value).as_vector().filter(|vector| vector.scalable == [false; 2])?;
        let mut take = |(op, at): Use, form: Form| {
            places.push((op.id, at));
            Some((*op.operands.get(at)?, form))
        };
        let op = match *self.definitions.get(value)? {
            Definition::Result(op) => op,
            Definition::Last(argument) => return Some((Recipe::Loop, vec![(argument, form.clone())])),
            Definition::Carried([initial, next]) => {
                return Some((Recipe::Loop, vec![take(initial, form.clone())?, take(next, form.clone())?]));
            }
        };
        let source = |at: usize| Some(self.module.type_of(*op.operands.get(at)?));
        let is_exact = vector.element == form.element;
        let is_byte = |ty: &Type| is_one_of(ty.element(), "i8") && form.element.bit_width() == Some(8);
        let (recipe, forms) = match &*op.name {
            "vector.transfer_read" if is_exact || is_byte(&vector.element) => {
                (Recipe::Load(Tile::of(&Transfer::of(op, self.module)?, form.transposed)?), vec![])
            }
            "arith.constant" if is_exact => (Recipe::Constant(splat(op.attribute("value")?)?), vec![]),
            "vector.broadcast" | "vector.splat" if is_exact && *source(0)? == form.element => {
                (Recipe::Broadcast, vec![])
            }
            "vector.transpose" if op.integers("permutation").or(op.integers("transp"))? == [1, 0] => {
                (Recipe::Same, vec![Form { transposed: !form.transposed, ..form.clone() }])
            }
            // The matrix type says how its bytes are extended.
            "arith.extsi" | "arith.extui"
                if is_byte(source(0)?) && form.element.is_unsigned() == op.is("arith.extui") =>
            {
                (Recipe::Same, vec![form.clone()])
            }
            "vector.contract" if is_exact && form.role == Role::Sum => {
                let inputs = self.contraction(op, form)?.map(|(at, form)| take((op, at), form));
                return Some((Recipe::Multiply, inputs.into_iter().collect::<Option<_>>()?));
            }
            name => {
                let element = Some(source(0)?.element().clone())
                    .filter(|element| is_exact && is_one_of(element, "f16 f32 i32"))?;
                (Recipe::Elementwise(elementwise(name)?), vec![Form { element, ..form.clone() }; op.operands.len()])
            }
        };
        Some((recipe, forms.into_iter().enumerate().map(|(at, form)| take((op, at), form)).collect::<Option<_>>()?))
    }

    /// The operands that are A, B and C in `C[m, n] += A[m, k] * B[k, n]`, with their forms.
    fn contraction(&self, op: &Operation, sum: &Form) -> Option<[(usize, Form); 3]> {
        let maps = op.attribute("indexing_maps")?.as_array()?.iter();
        let maps =
            maps.map(|map| map.as_affine_map().filter(|map| map.dimensions == 3)?.as_projection()?.try_into().ok());
        let [left, right, [rows, columns]]: [[usize; 2]; 3] = maps.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        let (m, n) = if sum.transposed { (columns, rows) } else { (rows, columns) };
        let k = (0..3).find(|&axis| axis != m && axis != n)?;
        // Only a sum of products is a matrix product.
        if op.keywords("kind").any(|kind| kind != "add") || op.operands.len() != 3 {
            return None;
        }
        let factor = |role, [first, second]: [usize; 2]| {
            let at = [left, right].iter().position(|&map| map == [first, second] || map == [second, first])?;
            let element = self.factor_element(op.operands[at], &sum.element)?;
            Some((at, Form { role, transposed: [left, right][at] != [first, second], element }))
        };
        Some([factor(Role::Left, [m, k])?, factor(Role::Right, [k, n])?, (2, sum.clone())])
    }

    /// Integer factors are bytes, which a contraction extends by their sign unless it finds them extended.
    fn factor_element(&self, mut value: ValueId, sum: &Type) -> Option<Type> {
        let element = self.module.type_of(value).element();
        if sum.as_float().is_some() {
            return (is_one_of(element, "f16 f32") && element.bit_width() <= sum.bit_width()).then(|| element.clone());
        }
        let mut signedness = Signedness::Signed;
        while let Some(Definition::Result(op)) = self.definitions.get(&value) {
            match (&*op.name, op.operands.first()) {
                ("vector.transpose", Some(&source)) if source < value => value = source,
                (name, _) => {
                    signedness = if name == "arith.extui" { Signedness::Unsigned } else { signedness };
                    break;
                }
            }
        }
        Some(TypeKind::Integer { width: 8, signedness }.into())
    }
}
