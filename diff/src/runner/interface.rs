//! The parameters, results and globals that every stage of a function is run with.

use std::sync::Arc;

use referee_interp::{Fault, Program, Result};
use referee_ir::{Name, SymbolId, Type, TypeKind};

use crate::kernels::Kernel;
use crate::lineage::{Lineage, is_variable};
use crate::port::{Port, PortKind, Signature};
use crate::recorder::Declarations;

/// What is observed of a function, fixed by its original.
pub(crate) struct Interface {
    pub signature: Signature,
    pub kernel: Option<Kernel>,
    pub(super) parameters: Vec<Arc<Port>>,
    pub(super) results: Vec<Arc<Port>>,
    /// The globals that it may write, by name.
    pub(super) globals: Vec<(Name, Arc<Port>)>,
    /// Tells what has become of each of them in a later stage.
    pub(super) lineage: Lineage,
    /// Those of the globals that code outside the program can reach, by position.
    pub(super) public_globals: Vec<usize>,
    pub(super) bytes: Arc<Port>,
    pub(super) declarations: Arc<Declarations>,
    pub(super) semantics: Option<crate::Semantics>,
}

impl Interface {
    /// `used` lists every symbol that the function uses.
    pub fn new(
        program: &Program,
        function: SymbolId,
        used: &[SymbolId],
        semantics: Option<crate::Semantics>,
    ) -> Result<Interface> {
        let (vscale, symbols) = (program.options.vscale, &program.symbols);
        let mut signature = Signature::new(
            &referee_ir::dialects::gpu::passed_signature(symbols.get(function).op)
                .ok_or_else(|| Fault::unsupported("this kind of function"))?,
            vscale,
        )?;
        for port in &mut signature.parameters {
            if let Some(pointee) = crate::spirv::pointee_port(&port.ty) {
                *port = pointee?;
            }
        }
        let (mut globals, mut declarations) = (Vec::new(), Declarations::default());
        for (id, symbol) in used.iter().map(|&id| (id, symbols.get(id))) {
            if let Some(declared) = symbol.op.signature().filter(|_| program.is_declared_only(id)) {
                declarations.insert(symbol.name.into(), declared);
            } else if let Some(port) = crate::spirv::observed_global(symbol.op) {
                globals.push((symbol.name.into(), Arc::new(port?)));
            } else if is_variable(symbol.op) {
                let Some(ty) =
                    symbol.op.attribute("type").or(symbol.op.attribute("global_type")).and_then(|ty| ty.as_type())
                else {
                    continue;
                };
                // A global pointer is observed as its address, and not as the bytes behind it.
                let ty = if Port::new(ty, vscale)?.kind == PortKind::Pointer {
                    TypeKind::Tuple(vec![ty.clone()]).into()
                } else if let Some(shape) = symbol.op.integers("var_shape") {
                    referee_ir::Type::tensor(shape.into_iter().map(Some), ty.clone())
                } else {
                    ty.clone()
                };
                globals.push((symbol.name.into(), Arc::new(Port::new(&ty, vscale)?)));
            }
        }
        let is_public = |name: &Name| {
            symbols
                .resolve(function, std::slice::from_ref(name))
                .map(|id| symbols.get(id).op)
                .is_some_and(|op| op.is("memref.global") && !op.is_private())
        };
        let public_globals = (0..globals.len()).filter(|&index| is_public(&globals[index].0)).collect();
        let shared = |ports: &[Port]| ports.iter().cloned().map(Arc::new).collect();
        let bytes = Arc::new(Port::new(&Type::tensor([None], Type::integer(8)), vscale)?);
        Ok(Interface {
            parameters: shared(&signature.parameters),
            results: shared(&signature.results),
            signature,
            kernel: Kernel::of(program, function),
            lineage: Lineage::new(program, used),
            globals,
            public_globals,
            bytes,
            declarations: Arc::new(declarations),
            semantics,
        })
    }

    /// A public global serves as an input only if `program`, a stage, lays it out as the original does.
    pub fn require_same_globals(&mut self, program: &Program, function: SymbolId) {
        let extent = |port: &Port| {
            let count = port.shape.iter().flatten().flatten().product::<i64>() as u64;
            (count * port.element.size, count * port.element.words as u64)
        };
        self.public_globals.retain(|&at| {
            let (name, port) = &self.globals[at];
            let global =
                program.symbols.resolve(function, std::slice::from_ref(name)).map(|id| program.symbols.get(id).op);
            let ty = global.and_then(|op| op.attribute("type").or(op.attribute("global_type"))?.as_type());
            ty.and_then(|ty| Port::new(ty, program.options.vscale).ok()).is_some_and(|own| extent(&own) == extent(port))
        });
    }

    /// How a kernel is launched under this seed; empty for any other function.
    pub fn describe_launch(&self, seed: u64) -> String {
        self.kernel.as_ref().map(|kernel| kernel.describe(seed, !self.results.is_empty())).unwrap_or_default()
    }
}
