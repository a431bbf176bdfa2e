//! Input that says when its writer pauses, since that writer may be waiting for an answer.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

/// A program that is only writing rows seldom stops for so long.
const PAUSE: Duration = Duration::from_millis(500);

/// A read fails with `TimedOut` once in each pause. A thread reads, as no system times out every
/// kind of file.
pub struct Timed {
    pieces: Receiver<io::Result<Vec<u8>>>,
    piece: Cursor<Vec<u8>>,
    is_paused: bool,
}

impl Timed {
    pub fn new(input: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, pieces) = sync_channel(1);
        let mut input = BufReader::with_capacity(1 << 16, input);
        std::thread::Builder::new().spawn(move || {
            loop {
                let piece = input.fill_buf().map(<[u8]>::to_vec);
                input.consume(input.buffer().len());
                if piece.as_ref().is_ok_and(Vec::is_empty) || sender.send(piece).is_err() {
                    break;
                }
            }
        })?;
        Ok(Self { pieces, piece: Cursor::default(), is_paused: false })
    }

    /// Tells a pause from a file on a network that has really timed out.
    pub fn is_pause(error: &io::Error) -> bool {
        error.kind() == io::ErrorKind::TimedOut && error.raw_os_error().is_none()
    }
}

impl Read for Timed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.piece.fill_buf()?.is_empty() {
            let patience = if std::mem::take(&mut self.is_paused) { Duration::MAX } else { PAUSE };
            match self.pieces.recv_timeout(patience) {
                Ok(piece) => self.piece = Cursor::new(piece?),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
                Err(RecvTimeoutError::Timeout) => {
                    self.is_paused = true;
                    return Err(io::ErrorKind::TimedOut.into());
                }
            }
        }
        self.piece.read(buffer)
    }
}
