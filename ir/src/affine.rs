//! Affine expressions, maps and integer sets.

use crate::{Dimension, StridedLayout};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AffineExpr {
    Dimension(usize),
    Symbol(usize),
    Constant(i64),
    /// Subtraction is held as addition of a product with -1, as in MLIR.
    Binary(AffineOperator, Box<AffineExpr>, Box<AffineExpr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineOperator {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineMap {
    pub dimensions: usize,
    pub symbols: usize,
    pub results: Vec<AffineExpr>,
}

/// The points where each result of `map` is zero (an equality) or not negative.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    pub map: AffineMap,
    pub is_equality: Vec<bool>,
}

impl AffineExpr {
    pub fn binary(operator: AffineOperator, left: AffineExpr, right: AffineExpr) -> AffineExpr {
        AffineExpr::Binary(operator, Box::new(left), Box::new(right))
    }

    pub fn negated(self) -> AffineExpr {
        match self {
            AffineExpr::Constant(value) => AffineExpr::Constant(value.wrapping_neg()),
            AffineExpr::Binary(AffineOperator::Mul, left, right) if matches!(*right, AffineExpr::Constant(_)) => {
                AffineExpr::binary(AffineOperator::Mul, *left, right.negated())
            }
            other => AffineExpr::binary(AffineOperator::Mul, other, AffineExpr::Constant(-1)),
        }
    }

    /// Calls `visit` on this expression and on every part of it.
    pub fn walk(&self, visit: &mut impl FnMut(&AffineExpr)) {
        visit(self);
        if let AffineExpr::Binary(_, left, right) = self {
            left.walk(visit);
            right.walk(visit);
        }
    }

    pub fn uses_dimensions(&self) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= matches!(part, AffineExpr::Dimension(_)));
        found
    }

    fn as_constant(&self) -> Dimension {
        if let AffineExpr::Constant(value) = self { Some(*value) } else { None }
    }

    /// Adds `factor * self` to `layout`; `None` if it is not linear in the dimensions.
    fn add_to(&self, factor: Dimension, layout: &mut StridedLayout) -> Option<()> {
        let product = |other: Dimension| factor?.checked_mul(other?);
        let add = |sum: &mut Dimension, term: Dimension| *sum = sum.zip(term).and_then(|(a, b)| a.checked_add(b));
        match self {
            AffineExpr::Dimension(axis) => add(layout.strides.get_mut(*axis)?, factor),
            AffineExpr::Binary(AffineOperator::Add, left, right) => {
                left.add_to(factor, layout)?;
                right.add_to(factor, layout)?;
            }
            _ if !self.uses_dimensions() => add(&mut layout.offset, product(self.as_constant())),
            AffineExpr::Binary(AffineOperator::Mul, left, right) => {
                let (varying, scale) = if left.uses_dimensions() { (left, right) } else { (right, left) };
                varying.add_to(product(scale.as_constant()), layout)?;
            }
            _ => return None,
        }
        Some(())
    }
}

impl AffineMap {
    pub fn identity(dimensions: usize) -> AffineMap {
        AffineMap { dimensions, symbols: 0, results: (0..dimensions).map(AffineExpr::Dimension).collect() }
    }

    pub fn is_identity(&self) -> bool {
        self.results.len() == self.dimensions
            && self.results.iter().enumerate().all(|(axis, result)| *result == AffineExpr::Dimension(axis))
    }

    /// The dimension that each result names, if every result is a plain dimension.
    pub fn as_projection(&self) -> Option<Vec<usize>> {
        self.results
            .iter()
            .map(|result| if let AffineExpr::Dimension(axis) = result { Some(*axis) } else { None })
            .collect()
    }

    /// This map as a memref's strides and offset, if it has one result that is linear in the dimensions.
    pub fn as_strided(&self) -> Option<StridedLayout> {
        let [result] = self.results.as_slice() else { return None };
        let mut layout = StridedLayout { strides: vec![Some(0); self.dimensions], offset: Some(0) };
        result.add_to(Some(1), &mut layout).map(|()| layout)
    }
}
