//! Operations on numbers and vectors of them.

use std::cmp::Ordering;

use referee_ir::{Type, ValueId};

use super::Lowering;
use crate::builtin::attributes::{array, float_of, integer};

/// The operation that does the same to the same operands.
fn counterpart(name: &str) -> Option<&'static str> {
    Some(match name {
        "IAdd" => "llvm.add",
        "ISub" => "llvm.sub",
        "IMul" => "llvm.mul",
        "SDiv" => "llvm.sdiv",
        "UDiv" => "llvm.udiv",
        "SRem" => "llvm.srem",
        "UMod" => "llvm.urem",
        "FAdd" => "llvm.fadd",
        "FSub" => "llvm.fsub",
        "FMul" => "llvm.fmul",
        "FDiv" => "llvm.fdiv",
        "FRem" => "llvm.frem",
        "FNegate" => "llvm.fneg",
        "BitwiseAnd" | "LogicalAnd" => "llvm.and",
        "BitwiseOr" | "LogicalOr" => "llvm.or",
        "BitwiseXor" => "llvm.xor",
        "BitCount" => "llvm.intr.ctpop",
        "BitReverse" => "llvm.intr.bitreverse",
        "ConvertFToS" => "llvm.fptosi",
        "ConvertFToU" => "llvm.fptoui",
        "ConvertSToF" => "llvm.sitofp",
        "ConvertUToF" => "llvm.uitofp",
        "ConvertPtrToU" => "llvm.ptrtoint",
        "ConvertUToPtr" => "llvm.inttoptr",
        "Select" => "llvm.select",
        "VectorExtractDynamic" => "llvm.extractelement",
        "VectorInsertDynamic" => "llvm.insertelement",
        "GL.Ceil" | "CL.ceil" => "llvm.intr.ceil",
        "GL.Floor" | "CL.floor" => "llvm.intr.floor",
        "GL.Round" | "CL.round" => "llvm.intr.round",
        "GL.RoundEven" | "CL.rint" => "llvm.intr.roundeven",
        "GL.FAbs" | "CL.fabs" => "llvm.intr.fabs",
        "GL.FMax" | "CL.fmax" => "llvm.intr.maxnum",
        "GL.FMin" | "CL.fmin" => "llvm.intr.minnum",
        "GL.SMax" | "CL.s_max" => "llvm.intr.smax",
        "GL.SMin" | "CL.s_min" => "llvm.intr.smin",
        "GL.UMax" | "CL.u_max" => "llvm.intr.umax",
        "GL.UMin" | "CL.u_min" => "llvm.intr.umin",
        "GL.Fma" | "CL.fma" => "llvm.intr.fma",
        "GL.Sqrt" | "CL.sqrt" => "llvm.intr.sqrt",
        "GL.Pow" | "CL.pow" => "llvm.intr.pow",
        "GL.Exp" | "CL.exp" => "llvm.intr.exp",
        "GL.Exp2" | "CL.exp2" => "llvm.intr.exp2",
        "GL.Log" | "CL.log" => "llvm.intr.log",
        "GL.Log2" | "CL.log2" => "llvm.intr.log2",
        "GL.Sin" | "CL.sin" => "llvm.intr.sin",
        "GL.Cos" | "CL.cos" => "llvm.intr.cos",
        "GL.Tan" | "CL.tan" => "llvm.intr.tan",
        "GL.Asin" | "CL.asin" => "llvm.intr.asin",
        "GL.Acos" | "CL.acos" => "llvm.intr.acos",
        "GL.Atan" | "CL.atan" => "llvm.intr.atan",
        "GL.Sinh" | "CL.sinh" => "llvm.intr.sinh",
        "GL.Cosh" | "CL.cosh" => "llvm.intr.cosh",
        "GL.Tanh" | "CL.tanh" => "llvm.intr.tanh",
        _ => return None,
    })
}

/// The comparisons, in the order in which `llvm` and `arith` number their predicates.
pub const INTEGER_TESTS: &str = "IEqual INotEqual SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual \
    ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual";
pub const FLOAT_TESTS: &str = "- FOrdEqual FOrdGreaterThan FOrdGreaterThanEqual FOrdLessThan FOrdLessThanEqual \
    FOrdNotEqual Ordered FUnordEqual FUnordGreaterThan FUnordGreaterThanEqual FUnordLessThan FUnordLessThanEqual \
    FUnordNotEqual Unordered";

impl Lowering<'_> {
    pub fn arithmetic(&self) -> Option<ValueId> {
        let (b, [ty]) = (self.b, self.results) else { return None };
        if let Some(name) = counterpart(self.name) {
            return Some(b.op(name, self.operands).result(ty));
        }
        Some(match (self.name, self.operands) {
            ("Not" | "LogicalNot", &[x]) => b.binary("llvm.xor", x, self.int(ty, -1)?),
            ("SNegate", &[x]) => b.binary("llvm.sub", self.int(ty, 0)?, x),
            ("GL.SAbs" | "CL.s_abs", &[x]) => {
                b.op("llvm.intr.abs", &[x]).with("is_int_min_poison", integer(1, 0)).result(ty)
            }
            ("GL.InverseSqrt" | "CL.rsqrt", &[x]) => {
                let one = b.op("llvm.mlir.constant", &[]).with("value", float_of(ty, 1.0)?).result(ty);
                b.binary("llvm.fdiv", one, b.op("llvm.intr.sqrt", &[x]).result(ty))
            }
            ("VectorTimesScalar", &[x, factor]) => b.binary("llvm.fmul", x, self.splat(factor, ty)?),
            ("ShiftLeftLogical", &[x, amount]) => b.binary("llvm.shl", x, self.unsigned(amount, ty)),
            ("ShiftRightLogical", &[x, amount]) => b.binary("llvm.lshr", x, self.unsigned(amount, ty)),
            ("ShiftRightArithmetic", &[x, amount]) => b.binary("llvm.ashr", x, self.unsigned(amount, ty)),
            ("UConvert", &[x]) => self.unsigned(x, ty),
            ("SConvert", &[x]) => self.resized(x, ty, "llvm.sext", "llvm.trunc"),
            ("FConvert", &[x]) if b.ty(x).element().bit_width() != ty.element().bit_width() => {
                self.resized(x, ty, "llvm.fpext", "llvm.fptrunc")
            }
            ("Bitcast" | "PtrCastToGeneric" | "GenericCastToPtr", &[x]) if b.ty(x) == *ty => x,
            ("Bitcast", &[x]) => b.op("llvm.bitcast", &[x]).result(ty),
            ("BitFieldInsert" | "BitFieldSExtract" | "BitFieldUExtract", _) => self.bit_field(ty)?,
            ("IsNan", &[x]) => self.compare("Unordered", x, x)?,
            ("LogicalEqual", &[x, y]) => self.compare("IEqual", x, y)?,
            ("LogicalNotEqual", &[x, y]) => self.compare("INotEqual", x, y)?,
            (name, &[x, y]) => self.compare(name, x, y)?,
            _ => return None,
        })
    }

    fn compare(&self, test: &str, x: ValueId, y: ValueId) -> Option<ValueId> {
        let find = |op, tests: &str| Some((op, tests.split(' ').position(|known| known == test)? as i64));
        let (op, predicate) = find("llvm.icmp", INTEGER_TESTS).or_else(|| find("llvm.fcmp", FLOAT_TESTS))?;
        let ty = self.b.ty(x).static_shape().map_or(Type::integer(1), |shape| Type::vector(&shape, Type::integer(1)));
        Some(self.b.op(op, &[x, y]).with("predicate", integer(64, predicate)).result(&ty))
    }

    fn resized(&self, x: ValueId, ty: &Type, widen: &str, narrow: &str) -> ValueId {
        match self.b.ty(x).element().bit_width().cmp(&ty.element().bit_width()) {
            Ordering::Less => self.b.op(widen, &[x]).result(ty),
            Ordering::Equal => x,
            Ordering::Greater => self.b.op(narrow, &[x]).result(ty),
        }
    }

    fn unsigned(&self, x: ValueId, ty: &Type) -> ValueId {
        self.resized(x, ty, "llvm.zext", "llvm.trunc")
    }

    /// `scalar` in each lane of `ty`, if that is a vector.
    fn splat(&self, scalar: ValueId, ty: &Type) -> Option<ValueId> {
        let (b, Some(lanes)) = (self.b, ty.element_count()) else { return Some(scalar) };
        let empty = b.op("llvm.mlir.poison", &[]).result(ty);
        let first = b.op("llvm.insertelement", &[empty, scalar, self.i32(0)?]).result(ty);
        Some(
            b.op("llvm.shufflevector", &[first, empty]).with("mask", array(32, vec![0; lanes.min(1 << 16)])).result(ty),
        )
    }

    fn bit_field(&self, ty: &Type) -> Option<ValueId> {
        let (b, &[ref values @ .., offset, count]) = (self.b, self.operands) else { return None };
        let [offset, count] = [offset, count].map(|scalar| self.splat(self.unsigned(scalar, ty.element()), ty));
        let (offset, count, zero) = (offset?, count?, self.int(ty, 0)?);
        let unused = b.binary("llvm.sub", self.int(ty, ty.element().bit_width()?.into())?, count);
        let (when_empty, result) = match *values {
            [base, insert] => {
                let mask = b.binary("llvm.shl", b.binary("llvm.lshr", self.int(ty, -1)?, unused), offset);
                // Only `count` bits of the inserted value may reach the result.
                let field = b.binary("llvm.and", b.binary("llvm.shl", insert, offset), mask);
                let others = b.binary("llvm.and", base, b.binary("llvm.xor", mask, self.int(ty, -1)?));
                (base, b.binary("llvm.or", others, field))
            }
            [base] => {
                let at_top = b.binary("llvm.shl", base, b.binary("llvm.sub", unused, offset));
                let shift = if self.name == "BitFieldSExtract" { "llvm.ashr" } else { "llvm.lshr" };
                (zero, b.binary(shift, at_top, unused))
            }
            _ => return None,
        };
        // An empty field is legal, but shifts by the whole width, which is poison in LLVM.
        Some(b.op("llvm.select", &[self.compare("IEqual", count, zero)?, when_empty, result]).result(ty))
    }
}
