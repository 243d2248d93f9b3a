//! `--convert-vector-to-gpu`: 2-D vectors that go from reads through arithmetic to a write become MMA matrices.

mod plan;

use referee_ir::{Attribute, Operation, Type, ValueId, VerifyError};
use rustc_hash::FxHashMap;

use super::attributes::{dialect_attribute, dialect_type, unit};
use super::rewrite::{Draft, Rewriter, Rewritten};
use super::transfer::Transfer;
use plan::{Need, Plan};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Left,
    Right,
    Sum,
}

/// How a matrix holds a vector.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Form {
    role: Role,
    transposed: bool,
    element: Type,
}

/// How a matrix is made.
enum Recipe {
    Load(Tile),
    Constant(Attribute),
    Broadcast,
    Multiply,
    Elementwise(&'static str),
    /// It is its input, whose form has done the work.
    Same,
    Loop,
}

/// Where a matrix lies in memory.
struct Tile {
    /// The memref and the indices of the first element.
    place: Vec<ValueId>,
    /// The elements from one row to the next, or from one column to the next if `column_major`.
    stride: i64,
    column_major: bool,
}

impl Tile {
    /// A matrix moves whole, so the transfer must be in bounds and have no mask.
    fn of(transfer: &Transfer, transposed: bool) -> Option<Tile> {
        let (&[rows, columns], [true, true], None) = (&transfer.axes[..], &transfer.in_bounds[..], transfer.mask)
        else {
            return None;
        };
        transfer.stride(transfer.indices.len().checked_sub(1)?).filter(|&stride| stride == 1)?;
        let axes = if transposed { [columns, rows] } else { [rows, columns] };
        let (stride, column_major) = match axes.map(|axis| axis.map_or(Some(0), |axis| transfer.stride(axis))) {
            [Some(stride @ 0..), Some(1)] => (stride, false),
            [Some(1), Some(stride @ 0..)] => (stride, true),
            _ => return None,
        };
        Some(Tile { place: [&[transfer.source], &transfer.indices[..]].concat(), stride, column_major })
    }

    fn access<'r>(&self, b: &'r Rewriter, name: &str, stored: &[ValueId]) -> Draft<'r> {
        let access = b.op(name, &[stored, &self.place].concat()).with("transpose", self.column_major.then(unit));
        access.with("leadDimension", Attribute::integer(self.stride, Type::index()))
    }
}

fn matrix_type(vector: &Type, Form { role, transposed, element }: &Form) -> Type {
    let shape = vector.static_shape().unwrap_or_default();
    let (rows, columns) = (shape[usize::from(*transposed)], shape[usize::from(!transposed)]);
    let role = match role {
        Role::Left => "AOp",
        Role::Right => "BOp",
        Role::Sum => "COp",
    };
    dialect_type("gpu.mma_matrix", Some(format!("{rows}x{columns}x{element}, \"{role}\"")))
}

struct Converter<'a> {
    b: &'a Rewriter,
    plan: &'a Plan,
    /// Made ahead, since a loop's body is converted before the loop.
    matrices: FxHashMap<Need, ValueId>,
}

pub fn run(b: &Rewriter, root: &mut Operation) -> Result<(), VerifyError> {
    let plan = b.read(|module| plan::plan(root, module));
    let needs = plan.steps.iter().flat_map(|(&value, steps)| steps.iter().map(move |(form, ..)| (value, form.clone())));
    let matrices = needs.map(|need| (b.new_values(&[matrix_type(&b.ty(need.0), &need.1)])[0], need));
    let converter = Converter { b, plan: &plan, matrices: matrices.map(|(matrix, need)| (need, matrix)).collect() };
    b.rewrite(root, &|_, op| if op.is("scf.for") { converter.for_loop(op) } else { converter.operation(op) })
}

impl Converter<'_> {
    fn operation(&self, op: &Operation) -> Rewritten {
        let b = self.b;
        if let Some((tile, need)) = self.plan.writes.get(&op.id) {
            return Some(tile.access(b, "gpu.subgroup_mma_store_matrix", &[self.matrices[need]]).results(&[]));
        }
        let vector = *op.results.first()?;
        for (form, recipe, inputs) in self.plan.steps.get(&vector)? {
            let planned = self.matrices[&(vector, form.clone())];
            let (ty, inputs) = (b.ty(planned), Vec::from_iter(inputs.iter().map(|need| self.matrices[need])));
            let filled = |scalar| b.op("gpu.subgroup_mma_constant_matrix", &[scalar]).result(&ty);
            let matrix = match recipe {
                Recipe::Load(tile) => tile.access(b, "gpu.subgroup_mma_load_matrix", &[]).result(&ty),
                Recipe::Constant(number) => filled(b.constant(number.clone(), &form.element)),
                Recipe::Broadcast => filled(op.operands[0]),
                Recipe::Multiply => b.op("gpu.subgroup_mma_compute", &inputs).result(&ty),
                Recipe::Elementwise(kind) => {
                    let kind = dialect_attribute("gpu", &format!("mma_element_wise {kind}"));
                    b.op("gpu.subgroup_mma_elementwise", &inputs).with("opType", kind).result(&ty)
                }
                Recipe::Same | Recipe::Loop => inputs[0],
            };
            b.replace(&[planned], &[matrix]);
        }
        if self.plan.kept.contains(&vector) {
            b.emit(op.clone());
        }
        Some(op.results.to_vec())
    }

    /// Carries the matrices, and of the vectors only those that are still used.
    fn for_loop(&self, op: &mut Operation) -> Rewritten {
        let (b, plan) = (self.b, self.plan);
        op.body()?.arguments.iter().find(|argument| plan.steps.contains_key(argument))?;
        let mut looping = std::mem::take(op);
        let (old_results, old_initial) =
            (std::mem::take(&mut looping.results), looping.operands.drain(3..).collect::<Vec<_>>());
        let body = &mut looping.regions[0].blocks[0];
        let next = &mut body.operations.last_mut()?.operands;
        let old_next = std::mem::take(next);
        for (at, argument) in body.arguments.split_off(1).into_iter().enumerate() {
            let mut carried = Vec::new();
            if !plan.steps.contains_key(&argument) || plan.kept.contains(&argument) {
                carried.push([old_initial[at], argument, old_next[at], old_results[at]]);
            }
            for (form, _, inputs) in plan.steps.get(&argument).into_iter().flatten() {
                let inside = self.matrices[&(argument, form.clone())];
                let result = self.matrices.get(&(old_results[at], form.clone())).copied();
                let result = result.unwrap_or_else(|| b.new_values(&[b.ty(inside)])[0]);
                carried.push([self.matrices[&inputs[0]], inside, self.matrices[&inputs[1]], result]);
            }
            for [initial, inside, yielded, result] in carried {
                looping.operands.push(initial);
                body.arguments.push(inside);
                next.push(yielded);
                looping.results.push(result);
            }
        }
        b.emit(looping);
        Some(Vec::new())
    }
}
