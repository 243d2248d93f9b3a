//! Latitude that the user gives by choosing a pass or an option.

use referee_interp::scalar::Freedom;
use referee_ir::Module;
use referee_passes::Flags;

/// A pass, the option that must be on (if any), and the freedom that it asks for.
const FREEDOMS: &[(&str, Option<&str>, Freedom)] = &[
    ("affine-super-vectorize", Some("vectorize-reductions"), Freedom::REORDER),
    ("affine-parallelize", Some("parallel-reductions"), Freedom::REORDER),
    ("convert-vector-to-llvm", Some("reassociate-fp-reductions"), Freedom::REORDER),
    ("test-math-polynomial-approximation", None, Freedom::ESTIMATE),
];

/// Transform operations whose definitions leave it to the script's author that the program means the same.
const ON_TRUST: &[&str] = &[
    "transform.affine.simplify_bounded_affine_ops",
    "transform.func.cast_and_call",
    "transform.loop.fuse_sibling",
    "transform.nvgpu.pipeline_shared_memory_copies",
    "transform.scf.take_assumed_branch",
    "transform.structured.replace",
];

/// It holds from the pass that brings it to the end of the pipeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Grants {
    pub freedom: Freedom,
    /// The width that `index` was converted to, if below 64.
    pub index_width: Option<u32>,
    /// Whether a transform script has promised a bound on dynamic sizes.
    pub bounds_sizes: bool,
    /// Whether it is or was SPIR-V, which need not keep the sign of a zero.
    pub is_shader: bool,
    /// An operation of a transform script that this very pass carried out on its author's word.
    pub on_trust: Option<&'static str>,
}

impl Grants {
    /// These grants and those of `pass`, which turned `before` into `module`.
    pub fn after(self, pass: &str, flags: &Flags, [before, module]: [&Module; 2]) -> Grants {
        let asked = FREEDOMS
            .iter()
            .filter(|(name, option, _)| *name == pass && option.is_none_or(|option| flags.has_option(option)));
        let by_option = || {
            flags
                .option_values("index-bitwidth")
                .filter_map(|width| width.parse().ok())
                .find(|width| (1..64).contains(width))
        };
        let by_pass = match pass.rsplit_once("-to-") {
            Some((_, "spirv")) => (!flags.has_option("use-64bit-index")).then_some(32),
            Some((_, "llvm" | "nvvm" | "rocdl")) => by_option(),
            _ => None,
        };
        let mut freedom = self.freedom;
        // A float that is kept wider than its type need not round as that would.
        if crate::spirv::widens_floats(before, module) {
            freedom |= Freedom::CONTRACT;
        }
        Grants {
            freedom: asked.fold(freedom, |all, (.., freedom)| all | *freedom),
            index_width: self.index_width.or(by_pass).or_else(|| cast_width(module)),
            bounds_sizes: self.bounds_sizes || (pass.contains("transform") && bounds_sizes(before)),
            is_shader: self.is_shader
                || [before, module].iter().any(|it| it.root.descendants().any(|op| op.dialect() == "spirv")),
            on_trust: pass.contains("transform").then(|| on_trust(before)).flatten(),
        }
    }
}

fn on_trust(module: &Module) -> Option<&'static str> {
    module.root.descendants().find_map(|op| ON_TRUST.iter().copied().find(|name| op.is(name)))
}

/// Vector sizes for masked vectorisation, and sizes to pad to, are the script's word that nothing is larger.
fn bounds_sizes(module: &Module) -> bool {
    module.root.descendants().any(|op| {
        let lists = |name| op.integers(name).is_some_and(|sizes| !sizes.is_empty());
        op.name.starts_with("transform.structured.") && (lists("static_vector_sizes") || lists("static_padding_sizes"))
    })
}

/// The width of a narrow integer that an unrealized cast treats as an `index`: the mark of a type conversion.
fn cast_width(module: &Module) -> Option<u32> {
    let casts = module.root.descendants().filter(|op| op.is("builtin.unrealized_conversion_cast"));
    casts
        .filter_map(|op| {
            Some([*op.operands.first()?, *op.results.first()?].map(|value| module.type_of(value).element()))
        })
        .find_map(|[from, to]| {
            let other = if from.is_index() { to } else { Some(from).filter(|_| to.is_index())? };
            other.bit_width().filter(|width| (1..64).contains(width))
        })
}
