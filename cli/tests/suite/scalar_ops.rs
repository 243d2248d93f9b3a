//! Each scalar operation against MLIR's JIT, on boundary and random operands.
//!
//! The JIT is an oracle only where the operation is defined, so operands that give poison or undefined
//! behaviour here are left out. `cases/undefined` holds those edges.

use std::fmt::Write;

use libtest_mimic::{Failed, Trial};
use referee_interp::{Limits, Machine, Options, Printer, Program, Value, Word};
use referee_ir::float::Format;
use referee_testkit::{JIT, jit, pipe, trial};

const RANDOM_OPERANDS: usize = 60;

/// `body` computes `%r` from `%a`, `%b` and `%c`.
struct Probe {
    operands: Vec<&'static str>,
    result: &'static str,
    body: String,
    ulps: u128,
}

/// Operands, and our result for them.
type Row = (Vec<u128>, u128);

fn probe(operands: &[&'static str], result: &'static str, operation: impl AsRef<str>) -> Probe {
    Probe { operands: operands.into(), result, body: format!("%r = {}", operation.as_ref()), ulps: 0 }
}

/// One probe for each of `names`, in the form `name %a, %b suffix : ty`.
fn uniform(names: &str, arity: usize, ty: &'static str, suffix: &str) -> Vec<Probe> {
    names
        .split_whitespace()
        .map(|name| {
            probe(&vec![ty; arity], ty, format!("{name} {} {suffix} : {ty}", ["%a", "%b", "%c"][..arity].join(", ")))
        })
        .collect()
}

fn intrinsics(names: &str, arity: usize, ty: &'static str) -> Vec<Probe> {
    let (operands, types) = (["%a", "%b", "%c"][..arity].join(", "), vec![ty; arity].join(", "));
    names
        .split_whitespace()
        .map(|name| probe(&vec![ty; arity], ty, format!("\"llvm.intr.{name}\"({operands}) : ({types}) -> {ty}")))
        .collect()
}

fn integer_probes(ty: &'static str) -> Vec<Probe> {
    let arith = "arith.addi arith.subi arith.muli arith.divsi arith.divui arith.ceildivsi arith.ceildivui arith.floordivsi arith.remsi arith.remui \
        arith.andi arith.ori arith.xori arith.shli arith.shrsi arith.shrui arith.minsi arith.minui arith.maxsi arith.maxui \
        llvm.add llvm.sub llvm.mul llvm.sdiv llvm.udiv llvm.srem llvm.urem llvm.and llvm.or llvm.xor llvm.shl llvm.ashr llvm.lshr";
    let mut probes = uniform(arith, 2, ty, "");
    // MLIR 22 lowers `floordivsi` wrongly above 64 bits: its -1 is not sign-extended.
    probes.retain(|probe| width(ty) <= 64 || !probe.body.contains("floordivsi"));
    probes.extend(uniform("arith.addi arith.subi arith.muli arith.shli", 2, ty, "overflow<nsw, nuw>"));
    probes.extend(uniform("math.absi math.ctlz math.cttz math.ctpop", 1, ty, ""));
    probes.extend(intrinsics("smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat", 2, ty));
    probes.extend(intrinsics("fshl fshr", 3, ty).into_iter().chain(intrinsics("bitreverse ctpop", 1, ty)));
    for predicate in ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"] {
        probes.push(probe(&[ty, ty], "i1", format!("arith.cmpi {predicate}, %a, %b : {ty}")));
    }
    for name in ["mulsi_extended", "mului_extended"] {
        probes.push(Probe { body: format!("%low, %r = arith.{name} %a, %b : {ty}"), ..probe(&[ty, ty], ty, "") });
    }
    probes.push(Probe {
        body: format!("%sum, %r = arith.addui_extended %a, %b : {ty}, i1"),
        ..probe(&[ty, ty], "i1", "")
    });
    for name in ["sadd", "uadd", "ssub", "usub", "smul", "umul"] {
        let pair = format!("!llvm.struct<({ty}, i1)>");
        let body = format!(
            "%p = \"llvm.intr.{name}.with.overflow\"(%a, %b) : ({ty}, {ty}) -> {pair}\n%r = llvm.extractvalue %p[1] : {pair}"
        );
        probes.push(Probe { body, ..probe(&[ty, ty], "i1", "") });
    }
    probes.push(probe(&["i1", ty, ty], ty, format!("arith.select %a, %b, %c : {ty}")));
    probes
}

fn index_and_cast_probes() -> Vec<Probe> {
    let names = "add sub mul divs divu ceildivu rems remu and or xor shl shrs shru mins minu maxs maxu".split(' ');
    let mut probes: Vec<_> = names.map(|name| probe(&["index"; 2], "index", format!("index.{name} %a, %b"))).collect();
    probes.extend(
        ["slt", "ult", "sge", "ne"]
            .map(|predicate| probe(&["index"; 2], "i1", format!("index.cmp {predicate}(%a, %b)"))),
    );
    let mut cast = |name: &str, from, to| probes.push(probe(&[from], to, format!("{name} %a : {from} to {to}")));
    for (narrow, wide) in [("i1", "i8"), ("i13", "i64"), ("i32", "i128"), ("i65", "i128")] {
        ["arith.extsi", "arith.extui"].into_iter().for_each(|name| cast(name, narrow, wide));
        cast("arith.trunci", wide, narrow);
        for name in ["arith.index_cast", "arith.index_castui", "index.casts", "index.castu"] {
            cast(name, narrow, "index");
            cast(name, "index", narrow);
        }
    }
    for (integer, float) in ["i8", "i32", "i64", "i128"]
        .into_iter()
        .flat_map(|integer| ["f32", "f64", "f80", "f128"].map(|float| (integer, float)))
    {
        ["arith.sitofp", "arith.uitofp"].into_iter().for_each(|name| cast(name, integer, float));
        ["arith.fptosi", "arith.fptoui"].into_iter().for_each(|name| cast(name, float, integer));
    }
    for (narrow, wide) in
        [("f16", "f32"), ("f16", "f64"), ("f32", "f64"), ("f32", "f128"), ("f64", "f80"), ("f80", "f128")]
    {
        cast("arith.extf", narrow, wide);
        cast("arith.truncf", wide, narrow);
    }
    probes.extend(intrinsics("bswap", 1, "i32"));
    probes
}

fn float_probes(ty: &'static str) -> Vec<Probe> {
    let mut probes =
        uniform("arith.addf arith.subf arith.mulf arith.divf llvm.fadd llvm.fsub llvm.fmul llvm.fdiv", 2, ty, "");
    probes.extend(uniform("arith.negf math.absf math.sqrt", 1, ty, ""));
    for predicate in "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split(' ') {
        probes.push(probe(&[ty, ty], "i1", format!("arith.cmpf {predicate}, %a, %b : {ty}")));
    }
    if matches!(ty, "f32" | "f64" | "f80") {
        probes.extend(uniform("math.ceil math.floor math.trunc math.round math.roundeven", 1, ty, ""));
        probes.extend(uniform("arith.remf math.copysign", 2, ty, "").into_iter().chain(uniform("math.fma", 3, ty, "")));
    }
    if matches!(ty, "f32" | "f64") {
        probes.extend(intrinsics("maximum minimum", 2, ty));
        probes.push(Probe { ulps: 2, ..probe(&[ty], ty, format!("math.rsqrt %a : {ty}")) });
        probes.extend(["isnan", "isfinite"].map(|name| probe(&[ty], "i1", format!("math.{name} %a : {ty}"))));
    }
    probes
}

fn approximate_probes(ty: &'static str) -> Vec<Probe> {
    let unary =
        "acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 expm1 log log10 log1p log2 sin sinh tan tanh";
    let approximate = unary.split(' ').flat_map(|name| uniform(&format!("math.{name}"), 1, ty, "")).chain(uniform(
        "math.powf math.atan2",
        2,
        ty,
        "",
    ));
    approximate.map(|probe| Probe { ulps: 4, ..probe }).collect()
}

fn width(ty: &str) -> u32 {
    referee_ir::read_type(ty).ok().and_then(|ty| ty.bit_width()).expect("a number type")
}

/// Boundary values, then random ones.
fn operands(ty: &str, random: &mut fastrand::Rng) -> (Vec<u128>, Vec<u128>) {
    let (all, top) = (u128::MAX >> (128 - width(ty)), 1 << (width(ty) - 1));
    let Some(format) = Format::named(ty) else {
        let any = (0..RANDOM_OPERANDS)
            .map(|_| random.u128(..=all) >> random.u32(..width(ty)) ^ if random.u8(..4) == 0 { all } else { 0 });
        return (
            [0, 1, 2, 3, all, all - 1, top, top - 1, u128::from(width(ty) - 1)].map(|bits| bits & all).into(),
            any.collect(),
        );
    };
    let special = [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, -3.5, f64::INFINITY, f64::NEG_INFINITY, f64::NAN]
        .map(|value| format.from_f64(value).expect("a float"));
    let one = format.ordinal(special[2]);
    let reach = |index: usize| if index.is_multiple_of(3) { one } else { 6 << format.precision() };
    let any = (0..RANDOM_OPERANDS).map(|index| {
        format.from_ordinal(one + random.i128(-reach(index)..reach(index))) | if random.bool() { top } else { 0 }
    });
    (special.into_iter().chain([1, format.largest(false)]).collect(), any.collect())
}

fn conversion(name: &str, from: &str, to: &str) -> String {
    match (from, to) {
        _ if from == to => format!("builtin.unrealized_conversion_cast {name} : {from} to {to}"),
        ("index", _) | (_, "index") => format!("arith.index_cast {name} : {from} to {to}"),
        _ => format!("arith.bitcast {name} : {from} to {to}"),
    }
}

/// The probe as a function of bits that gives bits.
fn function(number: usize, probe: &Probe) -> String {
    let (mut parameters, mut body) = (Vec::new(), String::new());
    for (name, ty) in ["%a", "%b", "%c"].into_iter().zip(&probe.operands) {
        parameters.push(format!("{name}.bits: i{}", width(ty)));
        body += &format!("{name} = {}\n", conversion(&format!("{name}.bits"), &format!("i{}", width(ty)), ty));
    }
    let bits = format!("i{}", width(probe.result));
    format!(
        "func.func @f{number}({}) -> {bits} {{\n{body}{}\n%bits = {}\nreturn %bits : {bits}\n}}\n",
        parameters.join(", "),
        probe.body,
        conversion("%r", probe.result, &bits)
    )
}

/// Code that prints the two halves of the probe's result for each of `rows`, and the table that it reads them from.
fn driver(number: usize, probe: &Probe, rows: &[Row]) -> Result<(String, String), Failed> {
    let ty = format!("memref<{}x{}xi192>", rows.len(), probe.operands.len());
    let table = format!(
        "memref.global constant @t{number} : {ty} = dense<{:?}>\n",
        rows.iter().map(|(row, _)| row).collect::<Vec<_>>()
    );
    let mut code = format!("affine.for %i = 0 to {} {{\n%t = memref.get_global @t{number} : {ty}\n", rows.len());
    for (index, operand) in probe.operands.iter().enumerate() {
        writeln!(
            code,
            "%w{index} = affine.load %t[%i, {index}] : {ty}\n%x{index} = arith.trunci %w{index} : i192 to i{}",
            width(operand)
        )?;
    }
    let (names, types): (Vec<_>, Vec<_>) =
        probe.operands.iter().enumerate().map(|(index, ty)| (format!("%x{index}"), format!("i{}", width(ty)))).unzip();
    writeln!(
        code,
        "%r = func.call @f{number}({}) : ({}) -> i{}",
        names.join(", "),
        types.join(", "),
        width(probe.result)
    )?;
    writeln!(
        code,
        "%wide = arith.extui %r : i{} to i192\nfunc.call @show(%wide) : (i192) -> ()\n}}",
        width(probe.result)
    )?;
    Ok((code, table))
}

const SHOW: &str = "func.func @show(%x: i192) {
  %c64 = arith.constant 64 : i192
  %top = arith.shrui %x, %c64 : i192
  %high = arith.index_cast %top : i192 to index
  %low = arith.index_cast %x : i192 to index
  vector.print %high : index
  vector.print %low : index
  return
}\n";

fn agree_with_jit(probes: Vec<Probe>) -> Result<(), Failed> {
    let functions: String = probes.iter().enumerate().map(|(number, probe)| function(number, probe)).collect();
    let module = referee_ir::read(&pipe(JIT[0], &["--mlir-print-op-generic"], &functions)?, "probes")?;
    let program = Program::new(&module, Options::default());
    let (mut machine, mut random) =
        (Machine::new(&program, Limits::default(), Printer::new(std::io::sink())), fastrand::Rng::with_seed(1));
    let (mut main, mut tables, mut expected) = (String::new(), String::new(), Vec::new());
    for ((number, probe), (symbol, _)) in probes.iter().enumerate().zip(program.symbols.functions()) {
        let pools: Vec<_> = probe.operands.iter().map(|ty| operands(ty, &mut random)).collect();
        let joint = pools.iter().fold(vec![vec![]], |rows, (edges, _)| {
            rows.iter().flat_map(|row| edges.iter().map(|&edge| [&row[..], &[edge]].concat())).collect()
        });
        let mut rows = Vec::new();
        for row in
            joint.into_iter().chain((0..RANDOM_OPERANDS).map(|index| pools.iter().map(|(_, any)| any[index]).collect()))
        {
            let value = |(&bits, ty): (&u128, &&str)| {
                Value::Words(
                    [bits as u64, (bits >> 64) as u64].map(Word::new)[..width(ty).div_ceil(64) as usize].into(),
                )
            };
            machine.reset(Limits::default(), 0);
            match machine.call(symbol, &row.iter().zip(&probe.operands).map(value).collect::<Vec<_>>()) {
                Ok(results) if results[0].words().iter().all(|word| word.is_defined()) => {
                    rows.push((row, Word::join(&results[0].words())))
                }
                Err(fault) if !fault.is_programs_own() => return Err(format!("{}: {fault}", probe.body).into()),
                _ => {}
            }
        }
        assert!(rows.len() >= 2, "{} is hardly ever defined", probe.body);
        let (code, table) = driver(number, probe, &rows)?;
        (main, tables) = (main + &code, tables + &table);
        expected.extend(rows.into_iter().map(|row| (probe, row)));
    }
    // `math` goes to libm, since its lowering to intrinsics approximates expm1 and log1p.
    let first: &[&str] = if probes.iter().all(|probe| probe.ulps > 0) { &["--convert-math-to-libm"] } else { &[] };
    let output = jit(&format!("{functions}{tables}{SHOW}func.func @main() {{\n{main}return\n}}"), first)?;
    let halves = output.lines().map(str::parse).collect::<Result<Vec<u128>, _>>()?;
    assert_eq!(halves.len(), 2 * expected.len());
    let differs = |((probe, (row, ours)), halves): (&(&Probe, Row), &[u128])| {
        let theirs = halves[0] << 64 | halves[1];
        let is_close = |format: Format| match [*ours, theirs].map(|bits| format.unpack(bits).is_nan()) {
            // Processors with bf16 instructions flush subnormal results to zero.
            [false, false] if format == Format::BF16 && format.unpack(theirs).is_zero() => ours & 0x7f80 == 0,
            [false, false] => format.ordinal(*ours).abs_diff(format.ordinal(theirs)) <= probe.ulps,
            [ours, theirs] => ours && theirs,
        };
        (*ours != theirs && !Format::named(probe.result).is_some_and(is_close))
            .then(|| format!("{} on {row:x?}: ours {ours:x}, the JIT's {theirs:x}", probe.body))
    };
    let wrong: Vec<_> = expected.iter().zip(halves.chunks(2)).filter_map(differs).take(20).collect();
    if wrong.is_empty() { Ok(()) } else { Err(wrong.join("\n").into()) }
}

pub fn trials() -> Vec<Trial> {
    let integers = ["i1", "i8", "i13", "i32", "i64", "i65", "i128"].map(|ty| (ty, integer_probes(ty)));
    let floats = ["f16", "bf16", "f32", "f64", "f80"].map(|ty| (ty, float_probes(ty)));
    let groups = integers.into_iter().chain(floats).chain([
        ("index_and_casts", index_and_cast_probes()),
        ("approximate_f32", approximate_probes("f32")),
        ("approximate_f64", approximate_probes("f64")),
    ]);
    groups.map(|(name, probes)| trial(format!("scalar_ops::{name}"), &JIT, move || agree_with_jit(probes))).collect()
}
