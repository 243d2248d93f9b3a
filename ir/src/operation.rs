//! The tree of operations, regions and blocks.

use smallvec::SmallVec;

use crate::{Attribute, Dictionary, FunctionType, Location, Name, dialects};

/// An SSA value of one [`crate::Module`], which knows its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ValueId(pub u32);

/// Tells apart the operations of one [`crate::Module`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct OpId(pub u32);

#[derive(Clone, Debug, Default)]
pub struct Operation {
    pub id: OpId,
    pub name: Name,
    pub operands: SmallVec<[ValueId; 4]>,
    pub results: SmallVec<[ValueId; 4]>,
    /// Indices into the blocks of the enclosing region.
    pub successors: Vec<usize>,
    /// What generic form writes as `<{...}>`.
    pub properties: Dictionary,
    pub attributes: Dictionary,
    pub regions: Vec<Region>,
    pub location: Location,
}

#[derive(Clone, Debug, Default)]
pub struct Region {
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub arguments: Vec<ValueId>,
    pub operations: Vec<Operation>,
}

impl Operation {
    pub fn is(&self, name: &str) -> bool {
        &*self.name == name
    }

    pub fn dialect(&self) -> &str {
        self.name.split('.').next().unwrap_or_default()
    }

    /// A property or an attribute: MLIR 16 has only the latter.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.properties.get(name).or_else(|| self.attributes.get(name))
    }

    /// Replaces a property or sets an attribute, so that it is where this release of MLIR keeps it.
    pub fn set_attribute(&mut self, name: &str, value: Attribute) {
        if self.properties.get(name).is_some() { &mut self.properties } else { &mut self.attributes }
            .insert(name, value);
    }

    pub fn remove_attribute(&mut self, name: &str) -> Option<Attribute> {
        self.properties.remove(name).or_else(|| self.attributes.remove(name))
    }

    /// Properties, then attributes.
    pub fn all_attributes(&self) -> impl Iterator<Item = (&Name, &Attribute)> {
        self.properties.iter().chain(self.attributes.iter())
    }

    pub fn integer(&self, name: &str) -> Option<i64> {
        self.attribute(name)?.as_integer()
    }

    pub fn integers(&self, name: &str) -> Option<Vec<i64>> {
        self.attribute(name)?.as_integers()
    }

    pub fn string(&self, name: &str) -> Option<&str> {
        self.attribute(name)?.as_str()
    }

    /// Whether a unit attribute is there, or a boolean one is true.
    pub fn flag(&self, name: &str) -> bool {
        self.attribute(name).and_then(Attribute::as_bool).unwrap_or(false)
    }

    /// The words of an enum or flag attribute; none if it is absent.
    pub fn keywords(&self, name: &str) -> impl Iterator<Item = &str> {
        self.attribute(name).into_iter().flat_map(Attribute::keywords)
    }

    pub fn symbol_name(&self) -> Option<&str> {
        self.string("sym_name")
    }

    /// Whether nothing outside the enclosing module can refer to this symbol.
    pub fn is_private(&self) -> bool {
        self.string("sym_visibility").is_some_and(|visibility| visibility != "public")
            || self.keywords("linkage").any(|linkage| matches!(linkage, "private" | "internal"))
    }

    /// An attribute of parameter `index` of a function.
    pub fn argument_attribute(&self, index: usize, name: &str) -> Option<&Attribute> {
        self.attribute("arg_attrs")?.as_array()?.get(index)?.as_dictionary()?.get(name)
    }

    /// The signature, if this is a function of any dialect.
    pub fn signature(&self) -> Option<FunctionType> {
        let ty = self.attribute("function_type")?.as_type()?;
        ty.as_function().cloned().or_else(|| dialects::llvm::signature(ty))
    }

    /// The first block of the first region.
    pub fn body(&self) -> Option<&Block> {
        self.regions.first()?.blocks.first()
    }

    /// The operands in their declared groups; `None` unless the recorded sizes add up.
    pub fn operand_groups(&self) -> Option<Vec<&[ValueId]>> {
        let sizes = self.integers("operandSegmentSizes").or_else(|| self.integers("operand_segment_sizes"))?;
        let mut rest = self.operands.as_slice();
        let groups = sizes.iter().map(|&size| rest.split_off(..usize::try_from(size).ok()?)).collect::<Option<_>>()?;
        rest.is_empty().then_some(groups)
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.regions.iter().flat_map(|region| &region.blocks)
    }

    /// The operations directly inside this one.
    pub fn children(&self) -> impl Iterator<Item = &Operation> {
        self.blocks().flat_map(|block| &block.operations)
    }

    pub fn children_mut(&mut self) -> impl Iterator<Item = &mut Operation> {
        self.regions.iter_mut().flat_map(|region| &mut region.blocks).flat_map(|block| &mut block.operations)
    }

    /// This operation and all inside it, in the order of the text.
    pub fn descendants(&self) -> impl Iterator<Item = &Operation> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            let first_child = pending.len();
            pending.extend(next.children());
            pending[first_child..].reverse();
            Some(next)
        })
    }

    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Operation)) {
        visit(self);
        self.children_mut().for_each(|child| child.walk_mut(visit));
    }
}

impl Block {
    pub fn terminator(&self) -> Option<&Operation> {
        self.operations.last()
    }
}

impl Region {
    /// The reachable blocks, each after those that dominate it.
    pub fn reverse_postorder(&self) -> Vec<usize> {
        let successors = |block: usize| self.blocks[block].terminator().map_or(&[][..], |op| &op.successors);
        let (mut order, mut seen) = (Vec::new(), vec![false; self.blocks.len()]);
        let mut path = Vec::new();
        if let Some(entry) = seen.first_mut() {
            *entry = true;
            path.push((0, successors(0).iter()));
        }
        while let Some((block, pending)) = path.last_mut() {
            // Going backwards puts a branch's first target right after it.
            match pending.next_back() {
                Some(&next) if seen.get(next) == Some(&false) => {
                    seen[next] = true;
                    path.push((next, successors(next).iter()));
                }
                Some(_) => {}
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }
}
