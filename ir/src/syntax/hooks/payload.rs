//! The scalar computation that a named `linalg` op stands for.

use std::cmp::Ordering;

use crate::syntax::draft::implied;
use crate::{
    Attribute, Block, Dictionary, Location, Module, Operation, Region, Type, TypeKind, ValueId, read_attribute,
    read_type,
};

/// Straight-line code. Values are numbered: the block's arguments, then the result of each step.
pub(super) struct Payload {
    types: Vec<Type>,
    steps: Vec<Step>,
    yielded: usize,
}

struct Step {
    name: String,
    operands: Vec<usize>,
    attributes: Dictionary,
}

/// The op that does `function` on two values of type `ty`.
fn binary_op(function: &str, ty: &Type) -> Option<&'static str> {
    // For floats, integers, booleans and complex numbers.
    let choices = match function {
        "add" => ["arith.addf", "arith.addi", "arith.ori", "complex.add"],
        "sub" => ["arith.subf", "arith.subi", "", "complex.sub"],
        "mul" => ["arith.mulf", "arith.muli", "arith.andi", "complex.mul"],
        "div" => ["arith.divf", "arith.divsi", "", "complex.div"],
        "div_unsigned" => ["", "arith.divui", "", ""],
        "max_signed" => ["arith.maximumf", "arith.maxsi", "arith.maxsi", ""],
        "min_signed" => ["arith.minimumf", "arith.minsi", "arith.minsi", ""],
        "max_unsigned" => ["arith.maximumf", "arith.maxui", "arith.maxui", ""],
        "min_unsigned" => ["arith.minimumf", "arith.minui", "arith.minui", ""],
        "powf" => ["math.powf", "", "", ""],
        _ => return None,
    };
    let column = match ty.kind() {
        TypeKind::Float(_) => 0,
        TypeKind::Integer { width: 1, .. } => 2,
        TypeKind::Integer { .. } | TypeKind::Index => 1,
        TypeKind::Complex(_) => 3,
        _ => return None,
    };
    Some(choices[column]).filter(|name| !name.is_empty())
}

fn cast_op(from: &Type, to: &Type, unsigned: bool) -> Option<&'static str> {
    let by_sign = |signed, otherwise| if unsigned { otherwise } else { signed };
    Some(match (from.kind(), to.kind(), from.bit_width()?.cmp(&to.bit_width()?)) {
        (TypeKind::Index, TypeKind::Integer { .. }, _) | (TypeKind::Integer { .. }, TypeKind::Index, _) => {
            "arith.index_cast"
        }
        (TypeKind::Float(_), TypeKind::Float(_), Ordering::Less) => "arith.extf",
        (TypeKind::Float(_), TypeKind::Float(_), Ordering::Greater) => "arith.truncf",
        (TypeKind::Float(_), TypeKind::Integer { .. }, _) => by_sign("arith.fptosi", "arith.fptoui"),
        (TypeKind::Integer { .. }, TypeKind::Float(_), _) => by_sign("arith.sitofp", "arith.uitofp"),
        (TypeKind::Integer { .. }, TypeKind::Integer { .. }, Ordering::Less) => by_sign("arith.extsi", "arith.extui"),
        (TypeKind::Integer { .. }, TypeKind::Integer { .. }, Ordering::Greater) => "arith.trunci",
        _ => return None,
    })
}

impl Payload {
    /// One op, whose result has the type of the last argument.
    pub fn single(name: &str, attributes: &Dictionary, operands: Vec<usize>, mut types: Vec<Type>) -> Option<Payload> {
        types.push(types.last()?.clone());
        let steps = vec![Step { name: name.into(), operands, attributes: attributes.clone() }];
        Some(Payload { yielded: types.len() - 1, types, steps })
    }

    /// Runs postfix `words` over arguments of these types; `docs/syntax.md` lists the words.
    pub fn following(words: &[&str], types: Vec<Type>, op: &Operation) -> Option<Payload> {
        let (output, count) = (types.last()?.clone(), types.len());
        let (mut payload, mut stack) = (Payload { types, steps: Vec::new(), yielded: 0 }, Vec::new());
        let unsigned = op.keywords("cast").any(|cast| cast == "cast_unsigned");
        for &word in words {
            let value = match word.split_once(':').unwrap_or((word, "")) {
                ("out", _) => count - 1,
                ("inputs", _) => {
                    stack.extend(0..count - 1);
                    continue;
                }
                ("in", position) => position.parse().ok().filter(|position| position + 1 < count)?,
                ("cast", "") => payload.cast(stack.pop()?, &output, unsigned)?,
                ("cast", "unsigned") => payload.cast(stack.pop()?, &output, true)?,
                ("cast", ty) => payload.cast(stack.pop()?, &read_type(ty).ok()?, false)?,
                ("index", axis) => payload.leaf("linalg.index", "dim", read_attribute(axis, None).ok()?, Type::index()),
                ("constant", text) => payload.constant(read_attribute(text, None).ok()?)?,
                ("named", _) => payload.apply(op.name.strip_prefix("linalg.")?, &mut stack)?,
                ("named_by", attribute) => payload.apply(op.keywords(attribute).next()?, &mut stack)?,
                _ => payload.apply(word, &mut stack)?,
            };
            stack.push(value);
        }
        payload.yielded = stack.pop().filter(|_| stack.is_empty())?;
        Some(payload)
    }

    fn push(&mut self, name: &str, operands: &[usize], ty: Type) -> usize {
        self.steps.push(Step { name: name.into(), operands: operands.to_vec(), attributes: Dictionary::default() });
        self.types.push(ty);
        self.types.len() - 1
    }

    fn leaf(&mut self, name: &str, attribute: &str, value: Attribute, ty: Type) -> usize {
        let result = self.push(name, &[], ty);
        self.steps.last_mut().map(|step| step.attributes.insert(attribute, value));
        result
    }

    fn constant(&mut self, value: Attribute) -> Option<usize> {
        let ty = value.ty()?.clone();
        Some(self.leaf("arith.constant", "value", value, ty))
    }

    fn cast(&mut self, value: usize, to: &Type, unsigned: bool) -> Option<usize> {
        let from = &self.types[value];
        Some(if from == to { value } else { self.push(cast_op(from, to, unsigned)?, &[value], to.clone()) })
    }

    fn apply(&mut self, function: &str, stack: &mut Vec<usize>) -> Option<usize> {
        let last = stack.pop()?;
        let ty = self.types[last].clone();
        Some(match function {
            "select" => {
                let (chosen, condition) = (stack.pop()?, stack.pop()?);
                self.push("arith.select", &[condition, chosen, last], ty)
            }
            "abs" => self.push("math.absf", &[last], ty),
            "negf" => self.push("arith.negf", &[last], ty),
            "square" => self.push("arith.mulf", &[last, last], ty),
            "reciprocal" => {
                let one = self.constant(read_attribute("1.0", Some(&ty)).ok()?)?;
                self.push("arith.divf", &[one, last], ty)
            }
            "exp" | "log" | "ceil" | "floor" | "round" | "sqrt" | "rsqrt" | "tanh" | "erf" => {
                self.push(&format!("math.{function}"), &[last], ty)
            }
            _ => self.push(binary_op(function, &ty)?, &[stack.pop()?, last], ty),
        })
    }

    fn argument_count(&self) -> usize {
        self.types.len() - self.steps.len()
    }

    pub fn build(&self, module: &mut Module, location: &Location) -> Region {
        let values: Vec<_> = self.types.iter().map(|ty| module.new_value(ty.clone())).collect();
        let (arguments, results) = values.split_at(self.argument_count());
        let mut operations = Vec::new();
        for (step, &result) in self.steps.iter().zip(results) {
            let mut op = implied(module, &step.name, location);
            op.operands = step.operands.iter().map(|&operand| values[operand]).collect();
            op.results.push(result);
            let form = crate::syntax::forms(&step.name).and_then(<[_]>::first);
            for (name, value) in step.attributes.iter() {
                let is_own = form.is_some_and(|form| form.is_property(name));
                if is_own { &mut op.properties } else { &mut op.attributes }.insert(name.clone(), value.clone());
            }
            operations.push(op);
        }
        let mut end = implied(module, "linalg.yield", location);
        end.operands.push(values[self.yielded]);
        operations.push(end);
        Region { blocks: vec![Block { arguments: arguments.to_vec(), operations }] }
    }

    /// Whether `block` is what [`Self::build`] would make.
    pub fn matches(&self, module: &Module, block: &Block) -> bool {
        let mut scratch = Module::default();
        let built = self.build(&mut scratch, &Location::Unknown);
        let outline = |module: &Module, block: &Block| {
            let results = block.operations.iter().flat_map(|op| &op.results);
            let values: Vec<_> = block.arguments.iter().chain(results).copied().collect();
            let place = |value: &ValueId| values.iter().position(|known| known == value);
            let describe = |op: &Operation| {
                let operands: Vec<_> = op.operands.iter().map(place).collect();
                (op.name.clone(), operands, op.properties.clone(), op.attributes.clone())
            };
            let types: Vec<_> = values.iter().map(|&value| module.type_of(value).clone()).collect();
            (types, block.operations.iter().map(describe).collect::<Vec<_>>())
        };
        block.operations.len() == self.steps.len() + 1 && outline(module, block) == outline(&scratch, &built.blocks[0])
    }
}
