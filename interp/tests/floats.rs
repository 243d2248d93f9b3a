//! Float arithmetic against `rustc_apfloat`, a port of LLVM's APFloat, in every rounding mode.

use quickcheck::{Gen, QuickCheck};
use referee_interp::scalar::FloatOp;
use referee_ir::float::{Format, Rounding};
use rustc_apfloat::ieee::{BFloat, Double, Float8E4M3FN, Float8E5M2, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round};

const MODES: [(Rounding, Round); 5] = [
    (Rounding::NearestEven, Round::NearestTiesToEven),
    (Rounding::Down, Round::TowardNegative),
    (Rounding::Up, Round::TowardPositive),
    (Rounding::TowardZero, Round::TowardZero),
    (Rounding::NearestAway, Round::NearestTiesToAway),
];

/// Any number, or one near 1, so that sums have to round.
fn operand(format: Format, random: &mut fastrand::Rng) -> u128 {
    let one = format.ordinal(format.from_f64(1.0).unwrap());
    let reach = if random.bool() { one + 8 } else { 4 << format.precision() };
    let magnitude = if random.u8(..16) == 0 {
        [0, format.infinity(false)][random.usize(..2)]
    } else {
        format.from_ordinal((one + random.i128(-reach..reach)).max(0))
    };
    magnitude | if random.bool() { format.sign_mask() } else { 0 }
}

fn agrees<F: Float>(format: Format, seed: u64) -> bool
where
    Quad: FloatConvert<F>,
{
    let mut random = fastrand::Rng::with_seed(seed);
    let (bits, quad) = ([(); 3].map(|()| operand(format, &mut random)), operand(Format::F128, &mut random));
    let [a, b, c] = bits.map(F::from_bits);
    // With no infinity, rustc_apfloat ignores the sign when a directed rounding overflows.
    let modes = if format == Format::F8E4M3FN { &MODES[..1] } else { &MODES };
    modes.iter().copied().all(|(rounding, round)| {
        let results = [
            (FloatOp::Add, a.add_r(b, round)),
            (FloatOp::Sub, a.sub_r(b, round)),
            (FloatOp::Mul, a.mul_r(b, round)),
            (FloatOp::Div, a.div_r(b, round)),
            (FloatOp::Rem, a.c_fmod(b)),
            (FloatOp::Fma, a.mul_add_r(b, c, round)),
        ];
        let narrowed = (
            format.round(Format::F128.unpack(quad), rounding),
            Quad::from_bits(quad).convert_r(round, &mut false).value,
        );
        let pairs = results.map(|(op, theirs)| (op.evaluate(format, bits, rounding), theirs.value));
        pairs.into_iter().chain([narrowed]).all(|(ours, theirs)| {
            ours.is_some_and(|ours| ours == theirs.to_bits() || (format.unpack(ours).is_nan() && theirs.is_nan()))
        })
    })
}

#[test]
fn arithmetic_and_narrowing_round_as_apfloat_does() {
    let properties: [fn(u64) -> bool; 8] = [
        |seed| agrees::<Float8E5M2>(Format::F8E5M2, seed),
        |seed| agrees::<Float8E4M3FN>(Format::F8E4M3FN, seed),
        |seed| agrees::<BFloat>(Format::BF16, seed),
        |seed| agrees::<Half>(Format::F16, seed),
        |seed| agrees::<Single>(Format::F32, seed),
        |seed| agrees::<Double>(Format::F64, seed),
        |seed| agrees::<X87DoubleExtended>(Format::F80, seed),
        |seed| agrees::<Quad>(Format::F128, seed),
    ];
    for property in properties {
        QuickCheck::new().rng(Gen::from_size_and_seed(100, 1)).tests(1500).quickcheck(property);
    }
}

#[test]
fn a_double_narrows_to_f16_in_one_rounding() {
    assert_eq!(Format::F16.from_f64(1.0 + 2f64.powi(-11) + 2f64.powi(-40)), Some(0x3c01));
}
