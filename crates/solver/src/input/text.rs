//! From bytes to lines, whatever the line ends.

use std::io::{self, BufRead, BufReader, Read};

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
    text: String,
    /// Where the next line starts in `text`, and how far it is known to go.
    start: usize,
    searched: usize,
    after_return: bool,
    /// The number of the last line given out.
    pub number: usize,
}

impl<R: Read> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader: BufReader::new(reader),
            decoder: Some(UTF_8.new_decoder()),
            text: String::new(),
            start: 0,
            searched: 0,
            after_return: false,
            number: 0,
        }
    }

    fn read_line(&mut self) -> io::Result<Option<String>> {
        loop {
            let found = self.text[self.searched..].bytes().position(|it| b"\n\r".contains(&it));
            if let Some(end) = found.map(|length| self.searched + length) {
                let line = &self.text[self.start..end];
                let is_return = self.text[end..].starts_with('\r');
                let ends_crlf = self.after_return && line.is_empty() && !is_return;
                (self.start, self.searched, self.after_return) = (end + 1, end + 1, is_return);
                if !ends_crlf {
                    return Ok(Some(line.into()));
                }
            } else if self.decoder.is_some() {
                self.decode_more()?;
            } else {
                let last = std::mem::take(&mut self.text).split_off(self.start);
                (self.start, self.searched) = (0, 0);
                return Ok(Some(last).filter(|line| !line.is_empty()));
            }
        }
    }

    fn decode_more(&mut self) -> io::Result<()> {
        self.text.drain(..std::mem::take(&mut self.start));
        self.searched = self.text.len();
        if self.text.len() > MAX_LINE_BYTES {
            let mebibytes = MAX_LINE_BYTES >> 20;
            return Err(io::Error::other(format!("a line is longer than {mebibytes} MiB")));
        }
        let bytes = match self.reader.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            bytes => bytes?,
        };
        let Some(decoder) = &mut self.decoder else { return Ok(()) };
        // The decoder touches all the room that it is given, so it gets a piece of its own.
        let room = decoder.max_utf8_buffer_length(bytes.len()).expect("a buffer is small");
        let (mut piece, is_last) = (String::with_capacity(room), bytes.is_empty());
        let (_, used, _) = decoder.decode_to_string(bytes, &mut piece, is_last);
        self.reader.consume(used);
        self.text += &piece;
        self.decoder.take_if(|_| is_last);
        Ok(())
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
            (self.decoder, self.text, self.start, self.searched) = (None, String::new(), 0, 0);
        }
        Some(line)
    }
}
