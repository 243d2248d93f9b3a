//! The spelling of affine expressions, maps and sets.

use std::fmt::{self, Display, Formatter};

use super::Commas;
use crate::affine::{AffineExpr, AffineMap, AffineOperator, IntegerSet};

/// An expression as the operand of a tighter operator.
struct Operand<'a>(&'a AffineExpr);

impl Display for Operand<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if matches!(self.0, AffineExpr::Binary(..)) { write!(f, "({})", self.0) } else { self.0.fmt(f) }
    }
}

impl Display for AffineExpr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (operator, left, right) = match self {
            AffineExpr::Dimension(position) => return write!(f, "d{position}"),
            AffineExpr::Symbol(position) => return write!(f, "s{position}"),
            AffineExpr::Constant(value) => return write!(f, "{value}"),
            AffineExpr::Binary(operator, left, right) => (operator, left, right),
        };
        let spelling = match (operator, &**right) {
            (AffineOperator::Add, AffineExpr::Binary(AffineOperator::Add, ..)) => {
                return write!(f, "{left} + ({right})");
            }
            (AffineOperator::Add, _) => return write!(f, "{left} + {right}"),
            (AffineOperator::Mul, _) => "*",
            (AffineOperator::Mod, _) => "mod",
            (AffineOperator::FloorDiv, _) => "floordiv",
            (AffineOperator::CeilDiv, _) => "ceildiv",
        };
        write!(f, "{} {spelling} {}", Operand(left), Operand(right))
    }
}

fn write_inputs(f: &mut Formatter<'_>, map: &AffineMap) -> fmt::Result {
    write!(f, "({})", Commas((0..map.dimensions).map(AffineExpr::Dimension)))?;
    if map.symbols > 0 { write!(f, "[{}]", Commas((0..map.symbols).map(AffineExpr::Symbol))) } else { Ok(()) }
}

impl Display for AffineMap {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_inputs(f, self)?;
        write!(f, " -> ({})", Commas(&self.results))
    }
}

impl Display for IntegerSet {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_inputs(f, &self.map)?;
        let constraints = self.map.results.iter().zip(&self.is_equality);
        write!(
            f,
            " : ({})",
            Commas(constraints.map(|(expr, &equal)| format!("{expr} {} 0", if equal { "==" } else { ">=" })))
        )
    }
}
