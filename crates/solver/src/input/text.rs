//! From bytes to lines, whatever the line ends.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::mem::take;

use encoding_rs::{Decoder, UTF_8};

/// The text of a file: UTF-8, or UTF-16 with its byte-order mark. A stray byte becomes U+FFFD,
/// which does no harm in a comment or a note.
pub fn decode(bytes: &[u8]) -> String {
    UTF_8.decode(bytes).0.into_owned()
}

/// The longest line, in bytes.
pub(super) const MAX_LINE_BYTES: usize = 256 << 20;

/// Lines that end in LF, CRLF or CR, decoded like [`decode`] as they arrive.
/// They go on after a read that timed out, and end after any other error.
pub(super) struct Lines<R> {
    reader: BufReader<R>,
    /// `None` once the input has ended.
    decoder: Option<Decoder>,
    /// Whole lines that wait to be given out, and the start of the one after them.
    ready: VecDeque<String>,
    unfinished: String,
    after_return: bool,
    /// The number of the last line given out.
    pub number: usize,
}

impl<R: Read> Lines<R> {
    pub fn new(reader: R) -> Self {
        let (reader, decoder) = (BufReader::new(reader), Some(UTF_8.new_decoder()));
        let (ready, unfinished) = Default::default();
        Self { reader, decoder, ready, unfinished, after_return: false, number: 0 }
    }

    fn read_line(&mut self) -> io::Result<Option<String>> {
        while self.ready.is_empty() {
            let Some(decoder) = &mut self.decoder else {
                return Ok(Some(take(&mut self.unfinished)).filter(|line| !line.is_empty()));
            };
            if self.unfinished.len() > MAX_LINE_BYTES {
                let mebibytes = MAX_LINE_BYTES >> 20;
                return Err(io::Error::other(format!("a line is longer than {mebibytes} MiB")));
            }
            let bytes = match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            let room = decoder.max_utf8_buffer_length(bytes.len()).expect("a buffer is small");
            let (mut text, is_last) = (String::with_capacity(room), bytes.is_empty());
            let (_, used, _) = decoder.decode_to_string(bytes, &mut text, is_last);
            self.reader.consume(used);
            self.decoder.take_if(|_| is_last);
            for piece in text.split_inclusive(['\n', '\r']) {
                match piece.strip_suffix(['\n', '\r']) {
                    Some(_) if self.after_return && piece == "\n" => {}
                    Some(end) => self.ready.push_back(take(&mut self.unfinished) + end),
                    None => self.unfinished += piece,
                }
                self.after_return = piece.ends_with('\r');
            }
        }
        Ok(self.ready.pop_front())
    }

    /// Refuses what is no text at all, which would otherwise get an error on every line.
    fn counted(&mut self, line: String) -> io::Result<String> {
        // The first bytes of .xlsx, .xls and .gz, as they are once decoded.
        let packed = ["PK\x03\x04", "\u{fffd}\u{fffd}\x11", "\x1f\u{fffd}"];
        self.number += 1;
        let advice = match self.number {
            1 if packed.iter().any(|start| line.starts_with(start)) => {
                "it is a workbook or an archive; save it as CSV or plain text"
            }
            1 if line.contains('\0') => "it has zero bytes; save it as UTF-8 text",
            _ => return Ok(line),
        };
        Err(io::Error::other(advice))
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.read_line().transpose()?.and_then(|line| self.counted(line));
        if line.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::TimedOut) {
            (self.decoder, self.ready, self.unfinished) = Default::default();
        }
        Some(line)
    }
}
