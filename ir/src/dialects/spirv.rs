//! The types of the `spirv` dialect.

use crate::read::{Parser, Result};
use crate::{DialectText, Name, Operation, Type, TypeKind};

pub const RUNTIME_LENGTH: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SpirvType {
    Pointer {
        pointee: Type,
        storage_class: Name,
    },
    /// With no `count`, a runtime array.
    Array {
        count: Option<i64>,
        element: Type,
        stride: Option<i64>,
    },
    Struct(Vec<Member>),
    Matrix {
        columns: i64,
        column: Type,
    },
    CooperativeMatrix {
        rows: i64,
        columns: i64,
        element: Type,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub ty: Type,
    pub offset: Option<i64>,
    /// The names of its decorations, such as `NonWritable`.
    pub decorations: Vec<Name>,
}

impl SpirvType {
    /// `None` for other dialects' types, for images, and for a struct that is only named.
    pub fn of(ty: &Type) -> Option<SpirvType> {
        let DialectText { name, body } = ty.as_dialect()?;
        let parse = match name.strip_prefix("spirv.")? {
            "ptr" => pointer,
            "array" => array,
            "rtarray" => |parser: &mut Parser| elements(parser, None),
            "struct" => structure,
            "matrix" => matrix,
            "coopmatrix" => cooperative_matrix,
            _ => return None,
        };
        Parser::whole(body.as_deref()?, parse).ok()
    }
}

/// What a SPIR-V pointer points to.
pub fn pointee(ty: &Type) -> Option<Type> {
    if let SpirvType::Pointer { pointee, .. } = SpirvType::of(ty)? { Some(pointee) } else { None }
}

pub fn storage_class(ty: &Type) -> Option<Name> {
    if let SpirvType::Pointer { storage_class, .. } = SpirvType::of(ty)? { Some(storage_class) } else { None }
}

/// What a pointer points to, where no buffer gives its runtime arrays a length and they get [`RUNTIME_LENGTH`].
pub fn sized_pointee(ty: &Type) -> Option<Type> {
    let text = pointee(ty)?.to_string().replace("!spirv.rtarray<", &format!("!spirv.array<{RUNTIME_LENGTH} x "));
    crate::read_type(&text).ok()
}

/// Whether the host fills a `spirv.GlobalVariable`.
pub fn is_input(global: &Operation) -> bool {
    let class = global.attribute("type").and_then(|ty| storage_class(ty.as_type()?));
    class.is_some_and(|class| !matches!(&*class, "Private" | "Workgroup" | "Output" | "Function"))
}

/// The type `!spirv.ptr<pointee, storage_class>`.
pub fn pointer_to(pointee: &Type, storage_class: &str) -> Type {
    let body = Some(format!("{pointee}, {storage_class}").into());
    TypeKind::Dialect(DialectText { name: "spirv.ptr".into(), body }).into()
}

fn pointer(parser: &mut Parser) -> Result<SpirvType> {
    let pointee = parser.ty()?;
    parser.expect(",")?;
    Ok(SpirvType::Pointer { pointee, storage_class: parser.name()? })
}

fn dimension(parser: &mut Parser) -> Result<i64> {
    let size = parser.size()?;
    parser.expect("x").map(|()| size)
}

fn array(parser: &mut Parser) -> Result<SpirvType> {
    let count = dimension(parser)?;
    elements(parser, Some(count))
}

fn elements(parser: &mut Parser, count: Option<i64>) -> Result<SpirvType> {
    let (element, mut stride) = (parser.ty()?, None);
    if parser.eat(",") {
        parser.expect_word("stride")?;
        parser.expect("=")?;
        stride = Some(parser.size()?);
    }
    Ok(SpirvType::Array { count, element, stride })
}

fn decoration(parser: &mut Parser) -> Result<Name> {
    let name = parser.name()?;
    if parser.eat("=") {
        parser.attribute()?;
    }
    Ok(name)
}

fn member(parser: &mut Parser) -> Result<Member> {
    let mut member = Member { ty: parser.ty()?, offset: None, decorations: Vec::new() };
    if parser.eat("[") {
        if matches!(parser.peek(), Some(b'0'..=b'9')) {
            member.offset = Some(parser.size()?);
            parser.eat(",");
        }
        member.decorations = parser.list_until("]", decoration)?;
    }
    Ok(member)
}

fn structure(parser: &mut Parser) -> Result<SpirvType> {
    if parser.peek() != Some(b'(') {
        parser.name()?;
        parser.expect(",")?;
    }
    let members = parser.list("(", ")", member)?;
    while parser.eat(",") {
        decoration(parser)?;
    }
    Ok(SpirvType::Struct(members))
}

fn matrix(parser: &mut Parser) -> Result<SpirvType> {
    Ok(SpirvType::Matrix { columns: dimension(parser)?, column: parser.ty()? })
}

fn cooperative_matrix(parser: &mut Parser) -> Result<SpirvType> {
    let (rows, columns, element) = (dimension(parser)?, dimension(parser)?, parser.ty()?);
    // Its scope and its use say where it may stand, and nothing of its value.
    while parser.eat(",") {
        parser.word()?;
    }
    Ok(SpirvType::CooperativeMatrix { rows, columns, element })
}
