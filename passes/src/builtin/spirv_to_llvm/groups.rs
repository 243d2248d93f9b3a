//! Barriers and group operations, as calls to the functions that LLVM's SPIR-V target knows by name.

use std::collections::BTreeMap;

use referee_ir::{Attribute, AttributeKind, Name, Operation, Type};

use super::{Lowering, types};
use crate::builtin::attributes::{dialect_attribute, of_type, unit};
use crate::builtin::rewrite::{Draft, Rewriter, Rewritten};

// Each in the order in which the specification numbers them; the semantics are bits.
const SCOPES: &str = "CrossDevice Device Workgroup Subgroup Invocation QueueFamily ShaderCallKHR";
const OPERATIONS: &str = "Reduce InclusiveScan ExclusiveScan ClusteredReduce";
const SEMANTICS: &str = "- Acquire Release AcquireRelease SequentiallyConsistent - UniformMemory SubgroupMemory \
    WorkgroupMemory CrossWorkgroupMemory AtomicCounterMemory ImageMemory OutputMemory MakeAvailable MakeVisible Volatile";

fn number(list: &str, word: &str) -> Option<i64> {
    list.split(' ').position(|known| known == word).map(|position| position as i64)
}

/// The type as Itanium's name mangling writes it.
fn mangled(ty: &Type) -> Option<String> {
    const CODES: [(&str, &str); 8] =
        [("i1", "b"), ("i8", "h"), ("i16", "t"), ("i32", "j"), ("i64", "m"), ("f16", "Dh"), ("f32", "f"), ("f64", "d")];
    let (_, code) = CODES.iter().find(|(name, _)| *name == ty.element().to_string())?;
    Some(ty.element_count().map_or(String::new(), |lanes| format!("Dv{lanes}_")) + code)
}

fn convergent(draft: Draft) -> Draft {
    draft.with("CConv", dialect_attribute("llvm.cconv", "spir_funccc")).with("convergent", unit())
}

impl Lowering<'_> {
    pub fn group(&self) -> Rewritten {
        let case = |list, name| number(list, self.op.keywords(name).next()?);
        let scope = case(SCOPES, "execution_scope")?;
        let (name, settings) = if self.name.contains("ControlBarrier") {
            let bits = self.op.keywords("memory_semantics").filter_map(|word| number(SEMANTICS, word));
            let name = self.name.strip_prefix("INTEL.").map_or(self.name.into(), |name| format!("{name}INTEL"));
            (name, vec![scope, case(SCOPES, "memory_scope")?, bits.map(|bit| 1 << bit).sum()])
        } else {
            let name = self.name.strip_prefix("KHR.").map_or(self.name.into(), |name| format!("{name}KHR"));
            (name, vec![scope, case(OPERATIONS, "group_operation")?])
        };
        let types: String = self.b.types(self.operands).iter().map(mangled).collect::<Option<_>>()?;
        let name = format!("__spirv_{name}");
        let callee = format!("_Z{}{name}{}{types}", name.len(), "i".repeat(settings.len()));
        let settings = settings.into_iter().map(|setting| self.i32(setting)).collect::<Option<Vec<_>>>()?;
        let call =
            self.call(AttributeKind::SymbolRef(vec![callee.into()]).into(), &[&settings, self.operands].concat());
        Some(convergent(call).results(self.results))
    }
}

/// Declares, in each module, the group functions that it calls.
pub fn declare_callees(b: &Rewriter, module: &mut Operation) {
    let mut callees = BTreeMap::new();
    module.children_mut().for_each(|child| collect_callees(b, child, &mut callees));
    module.children().filter_map(Operation::symbol_name).for_each(|name| drop(callees.remove(name)));
    let Some(body) = module.regions.first_mut().and_then(|region| region.blocks.first_mut()) else { return };
    b.append(body, || {
        for (name, ty) in callees {
            let function = b.op("llvm.func", &[]).with("sym_name", Attribute::string(&name));
            convergent(function).with("function_type", of_type(ty)).region([]).done();
        }
    });
}

fn collect_callees(b: &Rewriter, op: &mut Operation, callees: &mut BTreeMap<Name, Type>) {
    if op.name.ends_with(".module") {
        return declare_callees(b, op);
    }
    if op.is("llvm.call")
        && let Some([name]) = op.attribute("callee").and_then(Attribute::as_symbol_ref)
        && name.contains("__spirv_")
    {
        callees.insert(name.clone(), types::function(&b.types(&op.operands), &b.types(&op.results)));
    }
    op.children_mut().for_each(|child| collect_callees(b, child, callees));
}
