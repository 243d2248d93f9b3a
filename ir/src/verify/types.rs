//! The operand and result types of elementwise operations.

use super::{Check, Verifier, require};
use crate::print::Commas;
use crate::{Operation, Signedness, Type, TypeKind, ValueId};

/// Whether two types may be the same. A dialect's text has many spellings, so it is not compared.
pub(super) fn alike(a: &Type, b: &Type) -> bool {
    a == b
        || match (a.kind(), b.kind()) {
            (TypeKind::Dialect(a), TypeKind::Dialect(b)) => a.name == b.name,
            (TypeKind::MemRef(x), TypeKind::MemRef(y)) => {
                x.shape == y.shape && alike(&x.element, &y.element) && x.strided_layout() == y.strided_layout()
            }
            (TypeKind::Tensor(_), TypeKind::Tensor(_)) | (TypeKind::Vector(_), TypeKind::Vector(_)) => {
                a.shape() == b.shape() && alike(a.element(), b.element())
            }
            (TypeKind::Function(_), TypeKind::Function(_)) | (TypeKind::Tuple(_), TypeKind::Tuple(_)) => true,
            _ => false,
        }
}

/// Elementwise operations let tensors differ in what is known of their sizes.
fn same_shape(a: &Type, b: &Type) -> bool {
    match (a.kind(), b.kind()) {
        (TypeKind::Tensor(_), TypeKind::Tensor(_)) => true,
        (TypeKind::Vector(a), TypeKind::Vector(b)) => a.shape == b.shape,
        _ => a.shape() == b.shape(),
    }
}

#[derive(Clone, Copy)]
enum Class {
    Integer,
    Float,
    Index,
    Bool,
    Any,
}

impl Class {
    fn check(self, ty: &Type) -> Check {
        let element = ty.element();
        let (holds, wanted) = match self {
            Class::Integer => (
                matches!(element.kind(), TypeKind::Integer { signedness: Signedness::Signless, .. } | TypeKind::Index),
                "signless integers",
            ),
            Class::Float => (element.as_float().is_some(), "floats"),
            Class::Index => (element.is_index(), "index"),
            Class::Bool => (matches!(element.kind(), TypeKind::Integer { width: 1, .. }), "i1"),
            Class::Any => (true, ""),
        };
        if holds { Ok(()) } else { Err(format!("needs {wanted}, but has {ty}")) }
    }
}

impl Verifier<'_> {
    /// `values` have the types `wanted`. The complaint reads "`verb` (...), but `other` (...)".
    pub(super) fn matching(&self, verb: &str, values: &[ValueId], other: &str, wanted: &[Type]) -> Check {
        if values.len() == wanted.len() && values.iter().zip(wanted).all(|(&value, ty)| alike(self.ty(value), ty)) {
            return Ok(());
        }
        Err(format!("{verb} ({}), but {other} ({})", Commas(&self.types(values)), Commas(wanted)))
    }

    pub(super) fn condition(&self, value: Option<&ValueId>) -> Check {
        require(value.is_some_and(|&value| *self.ty(value) == Type::integer(1)), "needs a condition of type i1")
    }

    fn counts(op: &Operation, operands: usize, results: usize) -> Check {
        match (op.operands.len(), op.results.len()) {
            found if found == (operands, results) => Ok(()),
            (a, b) => Err(format!("needs {operands} operands and {results} results, but has {a} and {b}")),
        }
    }

    fn one_type(&self, values: &[ValueId], ty: &Type) -> Check {
        let fits = |other: &Type| other == ty || (same_shape(other, ty) && alike(other.element(), ty.element()));
        match values.iter().map(|&value| self.ty(value)).find(|other| !fits(other)) {
            Some(other) => Err(format!("needs one type throughout, but has {ty} and {other}")),
            None => Ok(()),
        }
    }

    fn uniform(&self, op: &Operation, operands: usize, class: Class) -> Check {
        Self::counts(op, operands, 1)?;
        let ty = self.ty(op.results[0]);
        self.one_type(&op.operands, ty).and_then(|()| class.check(ty))
    }

    /// Operands of one type, and a result of their shape. Gives the widths of both elements.
    fn converting(&self, op: &Operation, operands: usize, from: Class, to: Class) -> Check<[Option<u32>; 2]> {
        Self::counts(op, operands, 1)?;
        let (source, result) = (self.ty(op.operands[0]), self.ty(op.results[0]));
        self.one_type(&op.operands, source)?;
        from.check(source).and_then(|()| to.check(result))?;
        require(same_shape(source, result), "needs a result of the shape of its operand")?;
        Ok([source, result].map(|ty| ty.element().bit_width()))
    }

    pub(super) fn arith(&self, op: &Operation, name: &str) -> Check {
        use Class::*;
        let widens = |[from, to]: [Option<u32>; 2]| require(from < to, "needs a result wider than its operand");
        let narrows = |[from, to]: [Option<u32>; 2]| require(from > to, "needs a result narrower than its operand");
        match name {
            "addi" | "subi" | "muli" | "divsi" | "divui" | "remsi" | "remui" | "ceildivsi" | "ceildivui"
            | "floordivsi" | "andi" | "ori" | "xori" | "shli" | "shrsi" | "shrui" | "maxsi" | "maxui" | "minsi"
            | "minui" => self.uniform(op, 2, Integer),
            "addf" | "subf" | "mulf" | "divf" | "remf" | "maxf" | "minf" | "maximumf" | "minimumf" | "maxnumf"
            | "minnumf" => self.uniform(op, 2, Float),
            "negf" => self.uniform(op, 1, Float),
            "cmpi" | "cmpf" => {
                require(op.attribute("predicate").is_some(), "needs a `predicate`")?;
                self.converting(op, 2, if name == "cmpi" { Integer } else { Float }, Bool).map(drop)
            }
            "extsi" | "extui" => self.converting(op, 1, Integer, Integer).and_then(widens),
            "extf" => self.converting(op, 1, Float, Float).and_then(widens),
            "trunci" => self.converting(op, 1, Integer, Integer).and_then(narrows),
            "truncf" => self.converting(op, 1, Float, Float).and_then(narrows),
            "sitofp" | "uitofp" => self.converting(op, 1, Integer, Float).map(drop),
            "fptosi" | "fptoui" => self.converting(op, 1, Float, Integer).map(drop),
            "bitcast" => {
                let [from, to] = self.converting(op, 1, Any, Any)?;
                require(from == to, "needs a result as wide as its operand")
            }
            "index_cast" | "index_castui" => {
                self.converting(op, 1, Integer, Integer)?;
                let [from, to] = [op.operands[0], op.results[0]].map(|value| self.ty(value).element().is_index());
                require(from != to, "needs index on one side and an integer on the other")
            }
            "select" => {
                Self::counts(op, 3, 1)?;
                Bool.check(self.ty(op.operands[0]))?;
                self.one_type(&op.operands[1..], self.ty(op.results[0]))
            }
            "constant" => {
                Self::counts(op, 0, 1)?;
                let ty = op.attribute("value").ok_or("needs a `value`")?.ty();
                ty.map_or(Ok(()), |ty| self.matching("gives", &op.results, "its value is", std::slice::from_ref(ty)))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn math(&self, op: &Operation, name: &str) -> Check {
        match name {
            "absf" | "acos" | "acosh" | "asin" | "asinh" | "atan" | "atanh" | "cbrt" | "ceil" | "cos" | "cosh"
            | "erf" | "erfc" | "exp" | "exp2" | "expm1" | "floor" | "log" | "log10" | "log1p" | "log2" | "round"
            | "roundeven" | "rsqrt" | "sin" | "sinh" | "sqrt" | "tan" | "tanh" | "trunc" => {
                self.uniform(op, 1, Class::Float)
            }
            "atan2" | "copysign" | "powf" => self.uniform(op, 2, Class::Float),
            "fma" | "clampf" => self.uniform(op, 3, Class::Float),
            "absi" | "ctlz" | "cttz" | "ctpop" => self.uniform(op, 1, Class::Integer),
            "ipowi" => self.uniform(op, 2, Class::Integer),
            _ => Ok(()),
        }
    }

    pub(super) fn index(&self, op: &Operation, name: &str) -> Check {
        match name {
            "add" | "sub" | "mul" | "divs" | "divu" | "ceildivs" | "ceildivu" | "floordivs" | "rems" | "remu"
            | "maxs" | "maxu" | "mins" | "minu" | "shl" | "shrs" | "shru" | "and" | "or" | "xor" => {
                self.uniform(op, 2, Class::Index)
            }
            "cmp" => self.converting(op, 2, Class::Index, Class::Bool).map(drop),
            _ => Ok(()),
        }
    }

    /// The arithmetic of `llvm` and `spirv`.
    pub(super) fn low_level(&self, op: &Operation) -> Check {
        match op.name.split_once('.').map_or("", |(_, name)| name) {
            "add" | "sub" | "mul" | "sdiv" | "udiv" | "srem" | "urem" | "and" | "or" | "xor" | "shl" | "lshr"
            | "ashr" | "fadd" | "fsub" | "fmul" | "fdiv" | "frem" | "IAdd" | "ISub" | "IMul" | "FAdd" | "FSub"
            | "FMul" | "FDiv" => self.uniform(op, 2, Class::Any),
            _ => Ok(()),
        }
    }
}
