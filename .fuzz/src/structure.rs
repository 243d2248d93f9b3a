//! Changes one operation so that the program still reads, but breaks what its decoder may take for granted.

use fastrand::Rng;
use referee_ir::{Attribute, AttributeKind, Module, Operation, Type, ValueId};

use crate::words::{ELEMENTS, one_of};

const SHAPES: &str = "vector< vector<1x vector<4x vector<2x3x vector<[2]x tensor< tensor<0x tensor<3x tensor<?x?x \
    tensor<1x2x3x tensor<*x memref< memref<4x memref<?x memref<2x2x memref<*x";
const ATTRIBUTES: [&str; 14] = [
    "unit",
    "0",
    "-1",
    "5 : i32",
    "9223372036854775807",
    "1.5 : f32",
    "[]",
    "[[0], [1, 2]]",
    "array<i64>",
    "array<i64: 1, 0, 0>",
    "array<i32: -1>",
    "dense<1> : tensor<2xi64>",
    "affine_map<() -> ()>",
    "affine_map<(d0, d1)[s0] -> (d1 floordiv s0, 0, d0)>",
];

fn some_type(module: &Module, like: &Type, random: &mut Rng) -> Option<Type> {
    let element = if random.bool() { like.element().to_string() } else { one_of(ELEMENTS, random).into() };
    match random.u8(..3) {
        0 => referee_ir::read_type(&element).ok(),
        1 => referee_ir::read_type(&format!("{}{element}>", one_of(SHAPES, random))).ok(),
        _ => Some(module.type_of(ValueId(random.u32(..module.value_count() as u32))).clone()),
    }
}

/// Drops, repeats or swaps items.
fn disturb<T: Clone>(items: &[T], random: &mut Rng) -> Option<Vec<T>> {
    let (mut items, at, other) = (items.to_vec(), random.choice(0..items.len())?, random.usize(..items.len()));
    match random.u8(..4) {
        0 | 1 => drop(items.remove(at)),
        2 => items.insert(other, items[at].clone()),
        _ => items.swap(at, other),
    }
    Some(items)
}

fn disturb_attribute(attribute: &Attribute, random: &mut Rng) -> Option<Attribute> {
    let text = match attribute.kind() {
        _ if random.u8(..3) == 0 => random.choice(ATTRIBUTES)?.into(),
        AttributeKind::Array(items) => return Some(AttributeKind::Array(disturb(items, random)?).into()),
        AttributeKind::DenseArray(_) => {
            let numbers: Vec<_> = disturb(&attribute.as_integers()?, random)?.iter().map(i64::to_string).collect();
            format!("array<i64: {}>", numbers.join(", "))
        }
        _ => random.choice(ATTRIBUTES)?.into(),
    };
    referee_ir::read_attribute(&text, None).ok()
}

/// Gives the parameters of each function in its signature too, so that it can be called.
fn fit_signatures(module: &Module, root: &mut Operation) {
    root.walk_mut(&mut |op| {
        let Some((mut signature, body)) = op.signature().zip(op.body()).filter(|_| op.is("func.func")) else { return };
        let types = |values: &[ValueId]| values.iter().map(|&value| module.type_of(value).clone()).collect();
        signature.inputs = types(&body.arguments);
        signature.results =
            op.children().find(|it| it.is("func.return")).map_or(signature.results, |it| types(&it.operands));
        op.set_attribute("function_type", AttributeKind::Type(referee_ir::TypeKind::Function(signature).into()).into());
    });
}

fn change(module: &mut Module, op: &mut Operation, earlier: &[ValueId], random: &mut Rng) -> Option<()> {
    let names: Vec<_> = op.all_attributes().map(|(name, _)| name.clone()).collect();
    match random.u8(..16) {
        0..=3 => {
            let value = *random.choice([&op.operands[..], &op.results[..]].concat().iter())?;
            module.set_type(value, some_type(module, module.type_of(value), random)?);
        }
        4 | 5 => *random.choice(&mut op.operands)? = *random.choice(earlier)?,
        6 => op.operands = disturb(&op.operands, random)?.into(),
        7 if random.bool() => op.operands.push(*random.choice(earlier)?),
        7 if random.bool() => op.results.push(module.new_value(Type::index())),
        7 => drop(op.results.pop()),
        8 => drop(op.remove_attribute(random.choice(&names)?)),
        9..=11 => {
            let name = random.choice(&names)?;
            op.set_attribute(name, disturb_attribute(op.attribute(name)?, random)?);
        }
        12 | 13 => {
            let is_free = random.u8(..4) == 0;
            let kin = referee_interp::table::all().filter(|it| is_free || it.dialect() == op.dialect());
            op.name = random.choice(kin.collect::<Vec<_>>())?.name.into();
        }
        14 if random.bool() => op.regions = disturb(&op.regions, random)?,
        14 => op.successors = disturb(&op.successors, random)?,
        _ => {
            let region = random.choice(&mut op.regions)?;
            let block = random.choice(&mut region.blocks)?;
            match random.u8(..4) {
                0 => block.arguments.push(module.new_value(Type::index())),
                1 => drop(block.arguments.pop()),
                2 => block.operations = disturb(&block.operations, random)?,
                _ => region.blocks.clear(),
            }
        }
    }
    Some(())
}

pub fn mutate(module: &mut Module, random: &mut Rng) {
    let mut root = std::mem::take(&mut module.root);
    let ids: Vec<_> = root.descendants().map(|op| op.id).collect();
    let (chosen, mut earlier) = (random.choice(ids), Vec::new());
    root.walk_mut(&mut |op| {
        if Some(op.id) == chosen {
            (0..4).find_map(|_| change(module, op, &earlier, random));
        }
        earlier.extend(op.results.iter().chain(op.blocks().flat_map(|block| &block.arguments)));
    });
    if random.u8(..8) != 0 {
        fit_signatures(module, &mut root);
    }
    module.root = root;
}
