//! Affine maps and integer sets.

use super::{Parser, Result};
use crate::affine::{AffineExpr, AffineMap, AffineOperator, IntegerSet};

/// Reads a dimension or symbol. Maps name theirs; custom syntax writes SSA values in their place.
pub(crate) type Leaf<'a, 't> = &'a mut dyn FnMut(&mut Parser<'t>) -> Result<AffineExpr>;

struct Declared<'t> {
    dimensions: Vec<&'t str>,
    symbols: Vec<&'t str>,
}

impl<'t> Declared<'t> {
    fn read(parser: &mut Parser<'t>) -> Result<Self> {
        let dimensions = parser.list("(", ")", Parser::word)?;
        let symbols = if parser.eat("[") { parser.list_until("]", Parser::word)? } else { Vec::new() };
        Ok(Declared { dimensions, symbols })
    }

    fn expression(&self, parser: &mut Parser<'t>) -> Result<AffineExpr> {
        parser.affine_expression(&mut |parser| {
            let (start, name) = (parser.at, parser.word()?);
            let find = |names: &[&str]| names.iter().position(|declared| *declared == name);
            let found =
                find(&self.dimensions).map(AffineExpr::Dimension).or(find(&self.symbols).map(AffineExpr::Symbol));
            found.map_or_else(|| parser.fail_at(start, format!("`{name}` is not a declared dimension or symbol")), Ok)
        })
    }

    fn map(&self, results: Vec<AffineExpr>) -> AffineMap {
        AffineMap { dimensions: self.dimensions.len(), symbols: self.symbols.len(), results }
    }
}

impl<'t> Parser<'t> {
    pub(crate) fn affine_map(&mut self) -> Result<AffineMap> {
        let declared = Declared::read(self)?;
        self.expect("->")?;
        Ok(declared.map(self.list("(", ")", |parser| declared.expression(parser))?))
    }

    pub(crate) fn integer_set(&mut self) -> Result<IntegerSet> {
        let declared = Declared::read(self)?;
        self.expect(":")?;
        self.expect("(")?;
        let (results, is_equality) = self.list_until(")", |parser| {
            let left = declared.expression(parser)?;
            let Some(relation) = ["==", ">=", "<="].into_iter().find(|relation| parser.eat(relation)) else {
                return parser.expected("`==`, `>=` or `<=`");
            };
            let right = declared.expression(parser)?;
            let (larger, smaller) = if relation == "<=" { (right, left) } else { (left, right) };
            let difference = match smaller {
                AffineExpr::Constant(0) => larger,
                _ => AffineExpr::binary(AffineOperator::Add, larger, smaller.negated()),
            };
            Ok((difference, relation == "=="))
        })?;
        Ok(IntegerSet { map: declared.map(results), is_equality })
    }

    pub(crate) fn affine_expression(&mut self, leaf: Leaf<'_, 't>) -> Result<AffineExpr> {
        let (mut sum, mut terms) = (self.affine_term(leaf)?, 0);
        while let Some(sign @ (b'+' | b'-')) = self.peek() {
            terms += 1;
            self.reach_depth(terms)?;
            self.advance(1);
            let term = self.affine_term(leaf)?;
            sum = AffineExpr::binary(AffineOperator::Add, sum, if sign == b'-' { term.negated() } else { term });
        }
        Ok(sum)
    }

    fn affine_term(&mut self, leaf: Leaf<'_, 't>) -> Result<AffineExpr> {
        let mut product = self.affine_factor(leaf)?;
        for factors in 1.. {
            let (operator, length) = match self.peek_word() {
                "" if self.peek() == Some(b'*') => (AffineOperator::Mul, 1),
                word @ "mod" => (AffineOperator::Mod, word.len()),
                word @ "floordiv" => (AffineOperator::FloorDiv, word.len()),
                word @ "ceildiv" => (AffineOperator::CeilDiv, word.len()),
                _ => break,
            };
            self.reach_depth(factors)?;
            self.advance(length);
            product = AffineExpr::binary(operator, product, self.affine_factor(leaf)?);
        }
        Ok(product)
    }

    fn affine_factor(&mut self, leaf: Leaf<'_, 't>) -> Result<AffineExpr> {
        self.nested(|parser| match parser.rest() {
            [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => parser.integer().map(AffineExpr::Constant),
            _ if parser.eat("-") => parser.affine_factor(leaf).map(AffineExpr::negated),
            _ if parser.eat("(") => {
                let inner = parser.affine_expression(leaf)?;
                parser.expect(")").map(|()| inner)
            }
            _ => leaf(parser),
        })
    }
}
