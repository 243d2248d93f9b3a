//! Constants, composites and memory.

use referee_ir::dialects::llvm::LlvmType;
use referee_ir::dialects::spirv::{SpirvType, pointee};
use referee_ir::{Attribute, AttributeKind, Elements, Type, ValueId};
use rustc_hash::FxHashMap;

use super::{Lowering, types};
use crate::builtin::attributes::{array, dialect_attribute, integer, of_type, splat, unit};
use crate::builtin::rewrite::{Draft, Rewritten};

/// Stands for an operand in the indices of `llvm.getelementptr`.
const DYNAMIC: i64 = i32::MIN as i64;

/// The type of element `index` of an llvm array or struct.
fn part(ty: &Type, index: usize) -> Option<Type> {
    match LlvmType::of(ty)? {
        LlvmType::Array { element, .. } => Some(element),
        LlvmType::Struct { fields, .. } => fields.get(index).cloned(),
        _ => None,
    }
}

/// The same bits as a value of `ty`, which has no signedness.
pub fn signless(value: &Attribute, ty: &Type) -> Option<Attribute> {
    match value.kind() {
        AttributeKind::Integer { value, .. } => Some(Attribute::integer(value.clone(), ty.clone())),
        AttributeKind::Float { .. } => Some(value.clone()),
        AttributeKind::Dense(_) if ty.as_vector().is_none() => signless(&splat(value)?, ty),
        AttributeKind::Dense(elements) => {
            let bytes: Vec<u8> = elements.numbers().flatten().copied().collect();
            Some(AttributeKind::Dense(Elements::new(ty.clone(), &bytes)?).into())
        }
        _ => None,
    }
}

/// `elements` in `count` equal runs. Each becomes code, so a long array is left.
fn split(elements: &Elements, count: usize) -> Option<Vec<Attribute>> {
    const MOST_NUMBERS: usize = 1 << 12;
    let length =
        elements.count().checked_div(count).filter(|&length| length > 0 && elements.count() <= MOST_NUMBERS)?;
    let ty = Type::tensor([Some(length as i64)], elements.ty().element().clone());
    let numbers: Vec<_> = elements.numbers().cycle().take(length * count).collect();
    numbers
        .chunks(length)
        .map(|run| Some(AttributeKind::Dense(Elements::new(ty.clone(), &run.concat())?).into()))
        .collect()
}

impl Lowering<'_> {
    /// Operations with one result. `constants` are the values of the integer constants.
    pub fn value(&self, constants: &FxHashMap<ValueId, i64>) -> Option<ValueId> {
        let (b, op, [ty]) = (self.b, self.op, self.results) else { return None };
        match (self.name, self.operands) {
            ("Constant", []) => self.constant(op.attribute("value")?, ty),
            ("Undef", []) => Some(b.op("llvm.mlir.undef", &[]).result(ty)),
            ("CompositeExtract", &[composite]) => self.extract(composite, &op.integers("indices")?),
            ("CompositeInsert", &[value, composite]) => self.insert(value, composite, &op.integers("indices")?),
            ("CompositeConstruct", parts) if ty.element_count().is_none_or(|lanes| lanes == parts.len()) => {
                self.construct(parts, ty)
            }
            ("VectorShuffle", vectors) => self.shuffle(vectors, &op.integers("components")?, ty),
            ("mlir.addressof", []) => {
                Some(b.op("llvm.mlir.addressof", &[]).with("global_name", op.attribute("variable")?.clone()).result(ty))
            }
            ("Variable", initial) => {
                let stored = of_type(types::convert(&pointee(&b.ty(op.results[0]))?)?);
                let address = b.op("llvm.alloca", &[self.i32(1)?]).with("elem_type", stored).result(ty);
                initial.iter().for_each(|&value| b.op("llvm.store", &[value, address]).done());
                Some(address)
            }
            ("AccessChain" | "InBoundsAccessChain", &[base, ..]) => self.address(base, self.i32(0)?, 1, constants),
            ("PtrAccessChain" | "InBoundsPtrAccessChain", &[base, element, ..]) => {
                self.address(base, element, 2, constants)
            }
            ("Load", &[address]) => Some(self.with_access(b.op("llvm.load", &[address])).result(ty)),
            _ => None,
        }
    }

    pub fn storage(&self) -> Rewritten {
        match (self.name, self.operands) {
            ("Store", &[address, value]) => {
                Some(self.with_access(self.b.op("llvm.store", &[value, address])).results(&[]))
            }
            ("GlobalVariable", []) if self.op.attribute("initializer").is_none() => self.global(),
            _ => None,
        }
    }

    fn constant(&self, value: &Attribute, ty: &Type) -> Option<ValueId> {
        let items = match (value.kind(), LlvmType::of(ty)) {
            (AttributeKind::Array(items), _) => items.clone(),
            (AttributeKind::Dense(elements), Some(LlvmType::Array { count, .. })) => split(elements, count as usize)?,
            _ => return Some(self.b.op("llvm.mlir.constant", &[]).with("value", signless(value, ty)?).result(ty)),
        };
        let parts = items.iter().enumerate().map(|(index, item)| self.constant(item, &part(ty, index)?));
        self.construct(&parts.collect::<Option<Vec<_>>>()?, ty)
    }

    fn construct(&self, parts: &[ValueId], ty: &Type) -> Option<ValueId> {
        let empty = self.b.op("llvm.mlir.undef", &[]).result(ty);
        parts.iter().zip(0..).try_fold(empty, |whole, (&part, index)| self.insert(part, whole, &[index]))
    }

    /// One level at a time, since LLVM has one operation for aggregates and another for vectors.
    fn extract(&self, composite: ValueId, indices: &[i64]) -> Option<ValueId> {
        indices.iter().try_fold(composite, |whole, &index| {
            let (b, ty) = (self.b, self.b.ty(whole));
            Some(match ty.as_vector() {
                Some(vector) => b.op("llvm.extractelement", &[whole, self.i32(index)?]).result(&vector.element),
                None => b
                    .op("llvm.extractvalue", &[whole])
                    .with("position", array(64, [index]))
                    .result(&part(&ty, index as usize)?),
            })
        })
    }

    fn insert(&self, value: ValueId, composite: ValueId, indices: &[i64]) -> Option<ValueId> {
        let (b, ty, (&index, inner)) = (self.b, self.b.ty(composite), indices.split_first()?);
        let value =
            if inner.is_empty() { value } else { self.insert(value, self.extract(composite, &[index])?, inner)? };
        Some(match ty.as_vector() {
            Some(_) => b.op("llvm.insertelement", &[composite, value, self.i32(index)?]).result(&ty),
            None => b.op("llvm.insertvalue", &[composite, value]).with("position", array(64, [index])).result(&ty),
        })
    }

    /// The vectors may differ in length, and a component of -1 is undefined, where LLVM's would be poison.
    fn shuffle(&self, vectors: &[ValueId], components: &[i64], ty: &Type) -> Option<ValueId> {
        let &[first, second] = vectors else { return None };
        let lanes = self.b.ty(first).element_count()? as i64;
        let pick = |&lane: &i64| match lane.max(0) {
            lane if lane < lanes => self.extract(first, &[lane]),
            lane => self.extract(second, &[lane - lanes]),
        };
        self.construct(&components.iter().map(pick).collect::<Option<Vec<_>>>()?, ty)
    }

    /// Steps `element` pointees from `base`, then into it by the operands from `first_index` on.
    fn address(
        &self,
        base: ValueId,
        element: ValueId,
        first_index: usize,
        constants: &FxHashMap<ValueId, i64>,
    ) -> Option<ValueId> {
        let whole = types::convert(&pointee(&self.b.ty(self.op.operands[0]))?)?;
        let (mut operands, mut indices, mut ty) = (vec![base, element], vec![DYNAMIC], whole.clone());
        for (original, &index) in self.op.operands.iter().zip(self.operands).skip(first_index) {
            if let Some(LlvmType::Struct { .. }) = LlvmType::of(&ty) {
                indices.push(*constants.get(original)?);
                ty = part(&ty, constants[original] as usize)?;
            } else {
                operands.push(index);
                indices.push(DYNAMIC);
                ty = part(&ty, 0).unwrap_or(ty.element().clone());
            }
        }
        let address = self.b.op("llvm.getelementptr", &operands).with("rawConstantIndices", array(32, indices));
        Some(address.with("elem_type", of_type(whole)).result(&types::pointer()))
    }

    fn with_access<'r>(&self, access: Draft<'r>) -> Draft<'r> {
        let flag = |word| self.op.keywords("memory_access").any(|found| found == word).then(unit);
        let alignment = self.op.integer("alignment").map(|bytes| integer(64, bytes));
        access.with("alignment", alignment).with("volatile_", flag("Volatile")).with("nontemporal", flag("Nontemporal"))
    }

    fn global(&self) -> Rewritten {
        let SpirvType::Pointer { pointee, storage_class } = SpirvType::of(self.op.attribute("type")?.as_type()?)?
        else {
            return None;
        };
        let linkage = if &*storage_class == "Private" { "private" } else { "external" };
        let global = self.b.op("llvm.mlir.global", &[]).with("sym_name", self.op.attribute("sym_name")?.clone());
        let global = global.with("global_type", of_type(types::convert(&pointee)?));
        let global = global.with("constant", matches!(&*storage_class, "Input" | "UniformConstant").then(unit));
        Some(global.with("linkage", dialect_attribute("llvm.linkage", linkage)).region([]).results(&[]))
    }
}
