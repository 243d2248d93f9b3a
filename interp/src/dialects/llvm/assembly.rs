//! Inline assembly: PTX, or one AVX instruction in Intel's syntax, as the lowering of transposes writes it.

use referee_ir::Operation;
use referee_ir::float::Format;

use crate::decode::Decoder;
use crate::dialects::gpu::ptx;
use crate::scalar::FloatOp;
use crate::{Fault, Result};

/// Two sources and a destination, each in an SSE or AVX register.
const THREE_REGISTERS: &str = "=x,x,x";

pub fn inline_assembly<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    if op.string("constraints") != Some(THREE_REGISTERS) {
        return ptx::inline_assembly(d, op);
    }
    let text = op.string("asm_string").unwrap_or_default();
    avx(d, op, text).unwrap_or_else(|| Err(Fault::unsupported(format_args!("the inline assembly `{text}`"))))
}

/// `None` for an instruction that we do not know.
fn avx(d: &mut Decoder, op: &Operation, text: &str) -> Option<Result<()>> {
    let is_intel = op.integer("asm_dialect") == Some(1) || op.keywords("asm_dialect").any(|it| it == "intel");
    let words: Vec<_> = text.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect();
    let (&[first, second], &[result], [mnemonic, "$0", "$1", "$2", rest @ ..], true) =
        (&op.operands[..], &op.results[..], &words[..], is_intel)
    else {
        return None;
    };
    let suffix = match d.float_format(result).ok()? {
        Format::F32 => "ps",
        Format::F64 => "pd",
        _ => return None,
    };
    let [first, second] = [first, second].map(|it| d.lanes(it).ok().filter(|_| d.ty(it) == d.ty(result)));
    let (first, second) = (first?, second?);
    Some(match (mnemonic.strip_suffix(suffix)?, rest) {
        ("vadd", []) => d.float_op(op, FloatOp::Add),
        ("vsub", []) => d.float_op(op, FloatOp::Sub),
        ("vmul", []) => d.float_op(op, FloatOp::Mul),
        ("vdiv", []) => d.float_op(op, FloatOp::Div),
        ("vblend", [mask]) if first.count() <= u8::BITS as usize => {
            let mask = u8::try_from(ptx::number(mask)?).ok()?;
            let lane = |at: usize| if mask >> at & 1 == 0 { first.lane(at) } else { second.lane(at) };
            (0..first.count()).map(lane).collect::<Result<Vec<_>>>().and_then(|parts| d.assemble(op, &parts))
        }
        _ => return None,
    })
}
