//! An input file, and its chunks under `--split-input-file`.

use std::ops::Range;

use referee_ir::Name;

const MARKER: &[u8] = b"// -----";

#[derive(Clone, Debug)]
pub struct Source {
    /// What reports call it.
    pub name: Name,
    /// Text or bytecode, less any byte order mark.
    pub bytes: Vec<u8>,
}

/// Whole lines of a [`Source`].
#[derive(Clone, Debug)]
pub struct Chunk {
    pub range: Range<usize>,
    pub first_line: u32,
}

impl Source {
    pub fn new(name: &str, bytes: &[u8]) -> Source {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        // MLIR takes lines that end in CR alone, so markers and RUN lines must be found among them too.
        let unbroken = (!bytes.contains(&b'\n')).then(|| str::from_utf8(bytes).ok()).flatten();
        Source {
            name: name.into(),
            bytes: unbroken.map_or_else(|| bytes.into(), |text| text.replace('\r', "\n").into()),
        }
    }

    /// The parts between `// -----` lines if `split`, else the whole.
    pub fn chunks(&self, split: bool) -> Vec<Chunk> {
        let (mut chunks, mut offset) = (vec![Chunk { range: 0..self.bytes.len(), first_line: 1 }], 0);
        for (index, line) in self.bytes.split_inclusive(|&byte| byte == b'\n').enumerate().take_while(|_| split) {
            if line.trim_ascii() == MARKER {
                chunks.last_mut().into_iter().for_each(|chunk| chunk.range.end = offset);
                chunks.push(Chunk { range: offset + line.len()..self.bytes.len(), first_line: index as u32 + 2 });
            }
            offset += line.len();
        }
        chunks
    }

    /// The same lines, but empty in each chunk that a test expects an error from.
    pub fn without_expected_errors(&self, split: bool) -> Source {
        let (mut bytes, mut copied) = (Vec::new(), 0);
        for Chunk { range, .. } in self.chunks(split) {
            if String::from_utf8_lossy(&self.bytes[range.clone()]).contains("expected-error") {
                bytes.extend(&self.bytes[copied..range.start]);
                bytes.extend(self.bytes[range.clone()].iter().filter(|&&byte| byte == b'\n'));
                copied = range.end;
            }
        }
        bytes.extend(&self.bytes[copied..]);
        Source { name: self.name.clone(), bytes }
    }

    /// Adjacent chunks with the markers between them, after enough empty lines to keep their line numbers.
    pub(crate) fn padded(&self, chunks: &[Chunk]) -> Vec<u8> {
        let Some((first, last)) = chunks.first().zip(chunks.last()) else { return Vec::new() };
        [&vec![b'\n'; first.first_line as usize - 1], &self.bytes[first.range.start..last.range.end]].concat()
    }
}
