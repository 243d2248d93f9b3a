//! Where an operation came from.

use std::fmt;
use std::sync::Arc;

use crate::Name;

/// A place in a file; lines and columns count from one, columns in bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub file: Name,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Location {
    #[default]
    Unknown,
    File(Position),
    Named(Arc<(Name, Location)>),
    /// The callee, then the caller.
    CallSite(Arc<[Location; 2]>),
    /// The attribute is metadata, such as a debug scope.
    Fused(Arc<[Location]>, Option<crate::Attribute>),
}

impl Location {
    /// The most specific place in a file that this location names.
    pub fn position(&self) -> Option<&Position> {
        match self {
            Location::Unknown => None,
            Location::File(position) => Some(position),
            Location::Named(named) => named.1.position(),
            Location::CallSite(parts) => parts.iter().find_map(Location::position),
            Location::Fused(parts, _) => parts.iter().find_map(Location::position),
        }
    }

    pub(crate) fn with_positions(&self, change: &impl Fn(&Position) -> Position) -> Location {
        match self {
            Location::Unknown => Location::Unknown,
            Location::File(position) => Location::File(change(position)),
            Location::Named(named) => Location::Named(Arc::new((named.0.clone(), named.1.with_positions(change)))),
            Location::CallSite(parts) => {
                Location::CallSite(Arc::new(parts.each_ref().map(|part| part.with_positions(change))))
            }
            Location::Fused(parts, metadata) => {
                Location::Fused(parts.iter().map(|part| part.with_positions(change)).collect(), metadata.clone())
            }
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
