//! The types of the `llvm` dialect.

use crate::read::{Parser, Result};
use crate::{DialectText, FunctionType, Type, TypeKind, VectorType};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LlvmType {
    /// MLIR 16 and 17 may name the pointee.
    Pointer {
        pointee: Option<Type>,
        address_space: i64,
    },
    Array {
        count: i64,
        element: Type,
    },
    Struct {
        fields: Vec<Type>,
        packed: bool,
    },
    /// `!llvm.vec`, which held pointers before builtin vectors could.
    Vector(VectorType),
    Function {
        signature: FunctionType,
        variadic: bool,
    },
    Void,
}

impl LlvmType {
    /// `None` for other dialects' types, and for llvm types that hold no data, such as opaque structs.
    pub fn of(ty: &Type) -> Option<LlvmType> {
        let DialectText { name, body } = ty.as_dialect()?;
        let parse = match name.strip_prefix("llvm.")? {
            "ptr" => pointer,
            "array" => array,
            "struct" => structure,
            "vec" => vector,
            "func" => function,
            "void" => return Some(LlvmType::Void),
            _ => return None,
        };
        Parser::whole(body.as_deref().unwrap_or(""), parse).ok()
    }
}

pub(crate) fn signature(ty: &Type) -> Option<FunctionType> {
    if let LlvmType::Function { signature, .. } = LlvmType::of(ty)? { Some(signature) } else { None }
}

/// Inside an llvm type, other llvm types drop their `!llvm.` prefix.
fn inner_type(parser: &mut Parser) -> Result<Type> {
    let word = parser.peek_word();
    if !matches!(
        word,
        "ptr" | "array" | "struct" | "vec" | "func" | "void" | "token" | "label" | "metadata" | "target" | "ppc_fp128"
    ) {
        return parser.ty();
    }
    parser.advance(word.len());
    let body = if parser.peek() == Some(b'<') { Some(parser.balanced_body()?.into()) } else { None };
    Ok(TypeKind::Dialect(DialectText { name: format!("llvm.{word}").into(), body }).into())
}

fn pointer(parser: &mut Parser) -> Result<LlvmType> {
    let pointee = if matches!(parser.peek(), None | Some(b'0'..=b'9')) { None } else { Some(inner_type(parser)?) };
    parser.eat(",");
    Ok(LlvmType::Pointer { pointee, address_space: if parser.peek().is_some() { parser.integer()? } else { 0 } })
}

fn counted(parser: &mut Parser) -> Result<(i64, Type)> {
    let count = parser.size()?;
    parser.expect("x")?;
    Ok((count, inner_type(parser)?))
}

fn array(parser: &mut Parser) -> Result<LlvmType> {
    counted(parser).map(|(count, element)| LlvmType::Array { count, element })
}

fn vector(parser: &mut Parser) -> Result<LlvmType> {
    let scalable = parser.eat("?") && parser.eat("x");
    counted(parser)
        .map(|(count, element)| LlvmType::Vector(VectorType { shape: vec![count], scalable: vec![scalable], element }))
}

fn structure(parser: &mut Parser) -> Result<LlvmType> {
    if parser.peek() == Some(b'"') {
        parser.raw_string()?;
        parser.expect(",")?;
    }
    Ok(LlvmType::Struct { packed: parser.eat_word("packed"), fields: parser.list("(", ")", inner_type)? })
}

fn function(parser: &mut Parser) -> Result<LlvmType> {
    let results = if parser.eat_word("void") { Vec::new() } else { vec![inner_type(parser)?] };
    let inputs =
        parser.list("(", ")", |parser| if parser.eat("...") { Ok(None) } else { inner_type(parser).map(Some) })?;
    let variadic = inputs.contains(&None);
    Ok(LlvmType::Function {
        signature: FunctionType { inputs: inputs.into_iter().flatten().collect(), results },
        variadic,
    })
}
