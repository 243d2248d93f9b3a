//! What one port is passed as in a stage.

use referee_interp::{Layout, Result, ScalarType, Shape};
use referee_ir::Type;

use super::Stage;
use crate::encoding::Encoding;
use crate::port::{Datum, Port, PortKind};

#[derive(Clone, Copy)]
pub(super) struct Atom<'t> {
    /// `None` for a tensor.
    pub scalar: Option<ScalarType>,
    /// The type of the value that it is the first atom of.
    pub starts: Option<&'t Type>,
}

/// What a stage passes a port as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Plain,
    Tensor,
    Descriptor,
    Unranked,
    BarePointer,
}

#[derive(Clone, Debug)]
pub(super) struct Carrier {
    pub form: Form,
    /// The words that it takes in the stage's values.
    pub words: usize,
    /// For each word, its scalar type here and there. Empty if all have the same width on both sides.
    pub resized: Vec<(ScalarType, ScalarType)>,
    /// With an encoding, the rest is about its carrier and not about the port itself.
    pub encoding: Option<Box<Encoding>>,
}

fn descriptor_scalars(rank: Option<usize>) -> Vec<ScalarType> {
    Layout::descriptor(rank).map(|layout| layout.scalars()).unwrap_or_default()
}

impl Carrier {
    /// `port` in this `form`, if the front of `atoms` is that; with how many atoms it takes.
    pub fn fit(port: &Port, form: Form, atoms: &[Atom]) -> Option<(Carrier, usize)> {
        let is_array = matches!(port.kind, PortKind::Tensor | PortKind::Buffer);
        let first = atoms.first().and_then(|atom| atom.starts);
        let is_same_array = |ty: &Type| {
            let sizes_agree = |(ours, theirs): (&Vec<_>, Vec<Option<i64>>)| {
                ours.len() == theirs.len()
                    && ours.iter().zip(theirs).all(|(a, b): (&Option<i64>, _)| b.is_none() || *a == b)
            };
            let is_same_element = Layout::of(ty.element(), 1)
                .ok()
                .zip(Layout::of(&port.element_type, 1).ok())
                .is_some_and(|(a, b)| a.size == b.size && a.words == b.words);
            is_same_element
                && port.shape.as_ref().zip(ty.shape()).is_none_or(sizes_agree)
                && ty.element().bit_width() == port.element_type.bit_width()
        };
        let count = port
            .shape
            .as_ref()
            .and_then(|shape| shape.iter().try_fold(1usize, |count, size| count.checked_mul((*size)? as usize)));
        let own = match form {
            Form::Tensor => {
                let fits = port.kind == PortKind::Tensor
                    && first.is_some_and(|ty| ty.as_tensor().is_some() && is_same_array(ty));
                return fits.then(|| (Carrier { form, words: 0, resized: Vec::new(), encoding: None }, 1));
            }
            Form::Plain if port.kind == PortKind::Plain => port.scalars.repeat(count?),
            _ if first
                .is_some_and(|ty| ty.as_memref().is_some() && (!is_same_array(ty) || form == Form::BarePointer)) =>
            {
                return None;
            }
            Form::Descriptor if is_array => descriptor_scalars(Some(port.shape.as_ref()?.len())),
            Form::Unranked if is_array && port.shape.is_none() => descriptor_scalars(None),
            Form::BarePointer if port.kind != PortKind::Plain && count.is_some() => vec![ScalarType::Pointer],
            _ => return None,
        };
        let pairs: Vec<_> = own
            .iter()
            .zip(atoms.get(..own.len())?)
            .map(|(&own, atom)| Some((own, atom.scalar?)))
            .collect::<Option<_>>()?;
        let is_pointer = |scalar| scalar == ScalarType::Pointer;
        let is_opaque = |scalar| scalar == ScalarType::Opaque;
        let carries = |&(own, theirs): &(ScalarType, ScalarType)| {
            own.carrier(theirs).is_some()
                && is_pointer(own) == is_pointer(theirs)
                && is_opaque(own) == is_opaque(theirs)
        };
        let is_resized = pairs.iter().any(|(own, theirs)| own.width() != theirs.width());
        // With a narrow `index`, memory that holds indices is laid out differently as well.
        if !pairs.iter().all(carries)
            || (is_resized && (form == Form::Unranked || (is_array && port.scalars.contains(&ScalarType::Index))))
        {
            return None;
        }
        let per_word = pairs.iter().flat_map(|&pair| std::iter::repeat_n(pair, pair.0.words()));
        let (words, resized) = (per_word.clone().count(), per_word.filter(|_| is_resized).collect());
        Some((Carrier { form, words, resized, encoding: None }, own.len()))
    }

    /// `port` in one of these `forms`, as it is or encoded. `earlier` is its carrier in the stage before.
    pub fn find(
        port: &Port,
        forms: &[Form],
        atoms: &[Atom],
        stage: Stage,
        earlier: Option<&Carrier>,
    ) -> Option<(Carrier, usize)> {
        let direct = |port: &Port| forms.iter().find_map(|&form| Carrier::fit(port, form, atoms));
        let encoded = |encoding: Encoding| {
            let (carrier, taken) = direct(&encoding.carrier)?;
            Some((Carrier { encoding: Some(Box::new(encoding)), ..carrier }, taken))
        };
        let memref = atoms.first().and_then(|atom| atom.starts).filter(|ty| ty.as_memref().is_some());
        // A descriptor or a pointer no longer says what its elements are.
        if let Some(encoding) =
            earlier.and_then(|it| it.encoding.clone()).filter(|_| port.is_array() && memref.is_none())
        {
            return encoded(*encoding);
        }
        // The halves of an integer are never two values.
        let is_split = |encoding: &Encoding| {
            let is_halved = encoding.carrier.fixed_shape().is_some_and(|shape| shape[0] > 1);
            is_halved && atoms.get(1).is_some_and(|atom| atom.starts.is_some())
        };
        // A buffer whose layout map has been applied may still have the same shape.
        let mapped = memref.and_then(|ty| Encoding::of_buffer(port, ty, stage.vscale)).filter(Encoding::is_mapped);
        if let Some(encoding) = mapped {
            return stage.is_entry.then(|| encoded(encoding)).flatten();
        }
        direct(port)
            .or_else(|| Encoding::of_plain(port).into_iter().filter(|it| !is_split(it)).find_map(encoded))
            .or_else(|| encoded(Encoding::of_buffer(port, memref.filter(|_| stage.is_entry)?, stage.vscale)?))
    }

    /// What `port` is passed as.
    pub fn port<'a>(&'a self, port: &'a Port) -> &'a Port {
        self.encoding.as_ref().map_or(port, |encoding| &encoding.carrier)
    }

    pub fn decode(&self, carried: Result<Datum>, shape: impl FnOnce() -> Option<Shape>) -> Result<Datum> {
        let Some(encoding) = &self.encoding else { return carried };
        encoding.decode(carried?, shape())
    }
}
