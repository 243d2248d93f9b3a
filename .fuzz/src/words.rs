//! Changes a number, a type or a keyword of a text, in one place or throughout.

use std::ops::Range;

use fastrand::Rng;

const NUMBERS: &str = "0 0 0 1 1 2 3 4 7 8 32 33 64 65 -1 -2 ? 1000 2147483647 -2147483648 4294967296 \
    4611686018427387904 9223372036854775807 -9223372036854775807 -9223372036854775808";
pub const ELEMENTS: &str = "i0 i1 i4 i8 i16 i32 i33 i64 i65 i128 ui8 si32 index f16 bf16 f32 f64 f80 f128 f8E4M3FN \
    f4E2M1FN f8E8M0FNU complex<f32> complex<i8> vector<2xi32> vector<f32> !llvm.ptr !llvm.struct<()> none";
const CONTAINERS: &str = "vector tensor memref";
const DIMENSIONS: [&str; 8] = ["", "", "0x", "?x", "[2]x", "1x1x", "2x3x", "*x"];

pub fn one_of(words: &'static str, random: &mut Rng) -> &'static str {
    random.choice(words.split_whitespace().collect::<Vec<_>>()).unwrap_or_default()
}

/// Runs of digits, sizes with their `x`, and words. Names of values and blocks are left out.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let (bytes, mut found, mut at) = (text.as_bytes(), Vec::new(), 0);
    while at < bytes.len() {
        let run = |holds: fn(&u8) -> bool| bytes[at..].iter().take_while(|it| holds(it)).count();
        let follows_size = at > 0 && b"0123456789?]*".contains(&bytes[at - 1]);
        let length = match bytes[at] {
            b'x' if follows_size => 0,
            b'0'..=b'9' => run(u8::is_ascii_digit),
            b'?' => 1,
            _ => run(|it| it.is_ascii_alphanumeric() || b"_.%^@".contains(it)),
        };
        if length > 0 && !b"%^@.".contains(&bytes[at]) {
            found.push(at..at + length);
        }
        at += length.max(1);
    }
    found
}

pub fn mutate(text: &str, random: &mut Rng) -> Option<String> {
    let tokens = tokens(text);
    let mut chosen = random.choice(&tokens)?.clone();
    let word = &text[chosen.clone()];
    let is_among = |words: &str| words.split_whitespace().any(|it| it == word);
    let replacement = match word.as_bytes()[0] {
        b'0'..=b'9' | b'?' if text[chosen.end..].starts_with('x') && random.u8(..3) == 0 => {
            chosen.end += 1;
            random.choice(DIMENSIONS)?
        }
        b'0'..=b'9' | b'?' => one_of(NUMBERS, random),
        _ if is_among(ELEMENTS) => one_of(ELEMENTS, random),
        _ if is_among(CONTAINERS) => one_of(CONTAINERS, random),
        _ if random.bool() => one_of("true false", random),
        _ => &text[random.choice(&tokens)?.clone()],
    };
    // The same change in every place tends to keep a program well typed.
    let is_alike = |token: &&Range<usize>| {
        text[(*token).clone()] == *word && text[token.start..].starts_with(&text[chosen.clone()])
    };
    let starts =
        if random.bool() { tokens.iter().filter(is_alike).map(|it| it.start).collect() } else { vec![chosen.start] };
    let mut mutant = text.to_owned();
    starts.into_iter().rev().for_each(|start| mutant.replace_range(start..start + chosen.len(), replacement));
    Some(mutant)
}
