//! The types of the `gpu` dialect.

use crate::Type;
use crate::read::Parser;

/// `!gpu.mma_matrix<16x8xf16, "AOp">`: a matrix that the lanes of a subgroup hold together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MmaMatrix {
    pub rows: usize,
    pub columns: usize,
    pub element: Type,
    /// Whether it is the `C` of `A * B + C`.
    pub is_accumulator: bool,
}

impl MmaMatrix {
    pub fn of(ty: &Type) -> Option<MmaMatrix> {
        let text = ty.as_dialect().filter(|text| &*text.name == "gpu.mma_matrix")?;
        let (tile, role) = text.body.as_deref()?.rsplit_once(',')?;
        let tile = Parser::whole(&format!("vector<{tile}>"), |parser| parser.ty()).ok()?;
        let [rows, columns] = <[i64; 2]>::try_from(tile.static_shape()?).ok()?.map(|size| u16::try_from(size).ok());
        Some(MmaMatrix {
            rows: rows?.into(),
            columns: columns?.into(),
            element: tile.element().clone(),
            is_accumulator: role.contains("COp"),
        })
    }
}
