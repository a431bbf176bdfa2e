//! From bytes to lines, whatever the encoding and the line ends.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytes;

/// The encoding that the first bytes point to. UTF-16 without a mark shows by its zero bytes.
fn encoding(start: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(start), start) {
        (Some((marked, _)), _) => marked,
        (None, [1..=0xff, 0, ..]) => UTF_16LE,
        (None, [0, 1..=0xff, ..]) => UTF_16BE,
        (None, _) => UTF_8,
    }
}

/// The text of a file in UTF-8, UTF-16 or, failing those, Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    match encoding(bytes).decode(bytes) {
        (_, used, true) if used == UTF_8 => WINDOWS_1252.decode(bytes).0.into_owned(),
        (text, ..) => text.into_owned(),
    }
}

/// The longest line, in bytes.
pub(super) const MAX_LINE_BYTES: usize = 256 << 20;

/// A stream that starts with a byte-order mark. The decoder waits for three bytes, so without
/// one a program that sends `5` and a line end would wait for its answer for ever.
struct Marked<R> {
    start: Option<Cursor<Vec<u8>>>,
    rest: R,
}

impl<R: Read> Read for Marked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = match &mut self.start {
            Some(start) => start,
            None => self.start.insert(Cursor::new(marked_start(&mut self.rest)?)),
        };
        start.chain(&mut self.rest).read(buffer)
    }
}

fn marked_start(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    reader.take(2).read_to_end(&mut start)?;
    let mark: &[u8] = match encoding(&start) {
        _ if Encoding::for_bom(&start).is_some() => b"",
        utf16 if utf16 == UTF_16LE => b"\xff\xfe",
        utf16 if utf16 == UTF_16BE => b"\xfe\xff",
        _ => b"\xef\xbb\xbf",
    };
    Ok([mark, &start].concat())
}

/// Lines that end in LF, CRLF or CR, decoded as they arrive.
pub(super) struct Lines<R> {
    reader: BufReader<DecodeReaderBytes<Marked<R>, Vec<u8>>>,
    /// The number of the last line given out.
    pub number: usize,
    after_return: bool,
    ended: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(reader: R) -> Self {
        let reader = BufReader::new(DecodeReaderBytes::new(Marked { start: None, rest: reader }));
        Self { reader, number: 0, after_return: false, ended: false }
    }

    fn read_line(&mut self) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        while !self.ended {
            let bytes = match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            self.ended = bytes.is_empty();
            if std::mem::take(&mut self.after_return) && bytes.starts_with(b"\n") {
                self.reader.consume(1);
                continue;
            }
            let end = bytes.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(bytes.len());
            line.extend_from_slice(&bytes[..length]);
            self.after_return = bytes.get(length) == Some(&b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
            if line.len() > MAX_LINE_BYTES {
                let mebibytes = MAX_LINE_BYTES >> 20;
                return Err(io::Error::other(format!("a line is longer than {mebibytes} MiB")));
            }
            if end.is_some() {
                break;
            }
        }
        let line = String::from_utf8(line).map_err(io::Error::other)?;
        // The first bytes of .xlsx, .xls and .gz, as they are once decoded.
        let packed = ["PK\x03\x04", "\u{fffd}\u{fffd}\x11", "\x1f\u{fffd}"];
        if self.number == 0 && packed.iter().any(|start| line.starts_with(start)) {
            let advice = "it is a workbook or an archive; save it as CSV or plain text";
            return Err(io::Error::other(advice));
        }
        self.number += 1;
        Ok((!self.ended || !line.is_empty()).then_some(line))
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_line().inspect_err(|_| self.ended = true).transpose()
    }
}
