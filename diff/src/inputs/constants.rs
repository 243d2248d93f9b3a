//! The numbers that a program mentions. Its behaviour tends to change near them.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use referee_ir::affine::{AffineExpr, AffineMap};
use referee_ir::{Attribute, AttributeKind, Module, Operation};

/// Enough for any test that a person writes; a generated program's further constants add little.
const MOST_CONSTANTS: usize = 256;
const MOST_PER_ATTRIBUTE: usize = 16;
/// Few numbers are valid as the metadata of a sparse matrix, and no boundary value is. These are.
const SPARSE_METADATA: [u16; 6] = [0x4444, 0xEEEE, 0x9C84, 0xD8E9, 0x48CD, 0xCE98];

#[derive(Default)]
pub(super) struct Constants {
    pub integers: BTreeSet<BigInt>,
    /// As the bits of doubles.
    pub floats: BTreeSet<u64>,
}

impl Constants {
    pub fn of<'m>(code: impl Iterator<Item = (&'m Module, &'m Operation)>) -> Constants {
        let mut found = Constants::default();
        for (module, op) in code.flat_map(|(module, root)| root.descendants().map(move |op| (module, op))) {
            if found.integers.len() + found.floats.len() > MOST_CONSTANTS {
                break;
            }
            op.all_attributes()
                .filter(|(name, _)| !name.contains("egment"))
                .for_each(|(_, attribute)| found.add(attribute));
            if op.name.contains("mma.sp") {
                found.integers.extend(SPARSE_METADATA.map(BigInt::from));
            }
            let sizes = op.operands.iter().filter_map(|&operand| module.type_of(operand).shape()).flatten().flatten();
            found.integers.extend(sizes.map(BigInt::from));
        }
        found
    }

    fn add(&mut self, attribute: &Attribute) {
        match attribute.kind() {
            AttributeKind::Integer { value, .. } => drop(self.integers.insert(value.clone())),
            AttributeKind::Float { .. } => self.floats.extend(attribute.as_f64().map(f64::to_bits)),
            AttributeKind::AffineMap(map) => self.add_map(map),
            AttributeKind::IntegerSet(set) => self.add_map(&set.map),
            AttributeKind::Array(items) => items.iter().take(MOST_PER_ATTRIBUTE).for_each(|item| self.add(item)),
            AttributeKind::Dense(elements) | AttributeKind::DenseArray(elements) => {
                for number in elements.numbers().take(MOST_PER_ATTRIBUTE) {
                    match elements.ty().element().as_float() {
                        Some(format) => drop(
                            self.floats.insert(
                                format
                                    .to_f64(number.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)))
                                    .to_bits(),
                            ),
                        ),
                        None => drop(self.integers.insert(BigInt::from_signed_bytes_le(number))),
                    }
                }
            }
            _ => {}
        }
    }

    fn add_map(&mut self, map: &AffineMap) {
        for result in &map.results {
            result.walk(&mut |part| {
                if let AffineExpr::Constant(value) = part {
                    self.integers.insert((*value).into());
                }
            });
        }
    }
}
