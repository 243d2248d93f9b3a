//! Gives an operation of a downstream dialect its meaning in Rust, and checks two lowerings of it.

use std::error::Error;
use std::sync::Arc;

use referee_diff::{Settings, Verdict};
use referee_interp::{Value, Word};

fn function_of(operation: &str) -> Result<Arc<referee_ir::Module>, referee_ir::ReadError> {
    let text = format!(
        r#""func.func"() <{{function_type = (i16) -> i16, sym_name = "f"}}> ({{
           ^bb0(%x: i16):
             %r = "{operation}"(%x) : (i16) -> i16
             "func.return"(%r) : (i16) -> ()
           }}) : () -> ()"#
    );
    referee_ir::read(&text, operation).map(Arc::new)
}

/// The verdict on lowering `bits.count_ones` to `operation`.
fn verdict(operation: &str) -> Result<Verdict, Box<dyn Error>> {
    let semantics: referee_diff::Semantics = Arc::new(|_memory, call| {
        let operand = *call.arguments.first()?.words().first().filter(|_| call.name == "bits.count_ones")?;
        let count = Word::taint([operand]).unwrap_or(Word::new(operand.bits.count_ones().into()));
        Some(Ok(vec![Value::word(count)]))
    });
    let settings = Settings { semantics: Some(semantics), ..Settings::default() };
    Ok(referee_diff::compare(&function_of("bits.count_ones")?, &function_of(operation)?, &settings)?.verdict())
}

fn main() -> Result<(), Box<dyn Error>> {
    for operation in ["math.ctpop", "math.ctlz"] {
        println!("{operation}: {}", verdict(operation)?);
    }
    Ok(())
}

#[test]
fn only_the_right_lowering_agrees() {
    assert_eq!(verdict("math.ctpop").unwrap(), Verdict::Agree);
    assert_eq!(verdict("math.ctlz").unwrap(), Verdict::Miscompile);
}
