//! Saved values, so that a long sequence can go on later. `docs/formats.md` gives the format.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use super::identity::describes;
use super::values::{Values, with_cells};
use super::{Recipe, Sequence};
use crate::shape::heap_rules::HeapRules;
use bouton_rules::budget::Budget;
use bouton_rules::ground::Ground;
use bouton_rules::narrow::Narrow;
use bouton_rules::term::Term;
use bouton_rules::{Error, Game, Result};

const MAGIC: &[u8; 8] = b"bouton\x1aS";
const VERSION: u32 = 1;

/// Lets the sequence of one game start from saved bytes, and hands out bytes to save.
///
/// It takes effect through [`with_checkpoint`](bouton_rules::Limits::with_checkpoint), for every
/// question that needs the sequence.
///
/// ```
/// use bouton::sequence::{Checkpoint, Sequence};
/// use bouton::{Game, Limits};
///
/// let game = Game::named("octal:0.6")?;
/// let (sender, saved) = std::sync::mpsc::channel();
/// let checkpoint = Checkpoint::new(&game)?.on_pause(move |pause| {
///     if pause.is_last() {
///         sender.send(pause.to_bytes()).ok();
///     }
/// });
/// Sequence::new(&game)?.explore(Some(999), &Limits::default().with_checkpoint(checkpoint))?;
///
/// let resumed = Checkpoint::new(&game)?.resume(&saved.recv().unwrap())?;
/// assert_eq!(resumed.heaps(), 1000);
/// # Ok::<(), bouton::Error>(())
/// ```
#[derive(Clone)]
pub struct Checkpoint {
    game: Game,
    identity: Arc<str>,
    /// Moved, not copied, into the first sequence that wants them.
    values: Arc<Mutex<Values>>,
    on_pause: Option<Arc<Saver>>,
}

type Saver = dyn Fn(Pause<'_>) + Send + Sync;

/// A moment between two stretches of work, at which the values so far can be saved.
#[derive(Clone, Copy)]
pub struct Pause<'a> {
    identity: &'a str,
    values: &'a Values,
    last: bool,
}

impl Checkpoint {
    /// A checkpoint with no values yet. The game must have a [`Sequence`].
    pub fn new(game: &Game) -> Result<Self> {
        let identity = Sequence::new(game)?.identity().into();
        Ok(Self { game: game.clone(), identity, values: Arc::default(), on_pause: None })
    }

    /// Starts from bytes that [`Pause::to_bytes`] gave. Refuses any that are damaged, or that
    /// belong to a game with other moves.
    pub fn resume(self, bytes: &[u8]) -> Result<Self> {
        let (identity, mut values) = decode(bytes)?;
        if identity != self.identity.as_bytes() {
            let (identity, own) = (String::from_utf8_lossy(identity), Sequence::new(&self.game)?);
            let as_written = HeapRules::of_each(&Ground::as_written(&self.game.setup, 1)?);
            let mut forms = as_written.iter().flatten().chain([&own.rules]);
            if !forms.any(|rules| describes(&identity, own.misere, rules)) {
                return Err(Error::bad_input("the checkpoint belongs to another game"));
            }
            // The file has 0 for a forbidden heap, where only the general kernel expects that.
            if own.rules.legal != Term::TRUE && !matches!(own.recipe, Recipe::General(_)) {
                let allowed = values.iter().zip(0u64..).take_while(|it| own.rules.allows(it.1));
                values = allowed.map(|(value, _)| value).collect();
            }
        }
        Ok(Self { values: Arc::new(values.into()), ..self })
    }

    /// Calls `save` a few times a second while values are computed, and once more when that ends,
    /// even by a limit or by cancelling.
    #[must_use]
    pub fn on_pause(self, save: impl Fn(Pause<'_>) + Send + Sync + 'static) -> Self {
        Self { on_pause: Some(Arc::new(save)), ..self }
    }

    /// The number of saved values that no sequence has taken yet.
    pub fn heaps(&self) -> u64 {
        self.values.lock().unwrap_or_else(PoisonError::into_inner).len() as u64
    }
}

impl bouton_rules::limits::Saving for Checkpoint {}

impl Pause<'_> {
    /// Whether the work stops here, for whatever reason.
    pub fn is_last(&self) -> bool {
        self.last
    }

    /// The values so far, with a version, the game's identity and a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (count, width) = (self.values.len(), self.values.width());
        let mut bytes = Vec::with_capacity(32 + self.identity.len() + count * width);
        bytes.extend(MAGIC);
        bytes.extend(VERSION.to_le_bytes());
        bytes.extend(self.identity.len().to_u32().to_le_bytes());
        bytes.extend(self.identity.as_bytes());
        bytes.push(width.narrow::<u8>());
        bytes.extend((count as u64).to_le_bytes());
        with_cells!(self.values, cells => {
            bytes.extend(cells.iter().flat_map(|cell| cell.to_le_bytes()));
        });
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("heaps", &self.heaps()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Pause<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pause").field("last", &self.last).finish_non_exhaustive()
    }
}

fn decode(bytes: &[u8]) -> Result<(&[u8], Values)> {
    let damaged = || Error::bad_input("the checkpoint is damaged");
    let foreign = || Error::bad_input("this is not a checkpoint");
    let (version, _) =
        bytes.strip_prefix(MAGIC).ok_or_else(foreign)?.split_first_chunk().ok_or_else(damaged)?;
    let version = u32::from_le_bytes(*version);
    if version != VERSION {
        let message =
            format!("the checkpoint has version {version}, and only {VERSION} can be read");
        return Err(Error::bad_input(message));
    }
    let (content, checksum) = bytes.split_last_chunk().ok_or_else(damaged)?;
    let intact = crc32fast::hash(content) == u32::from_le_bytes(*checksum);
    content.get(MAGIC.len() + 4..).filter(|_| intact).and_then(fields).ok_or_else(damaged)
}

fn fields(bytes: &[u8]) -> Option<(&[u8], Values)> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (identity, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    let (&width, rest) = rest.split_first()?;
    let (count, cells) = rest.split_first_chunk()?;
    let count =
        usize::try_from(u64::from_le_bytes(*count)).ok().filter(|&n| n <= Values::MAX_LEN)?;
    let values = match width {
        _ if count.checked_mul(width.into())? != cells.len() => return None,
        1 => Values::One(cells.to_vec()),
        2 => Values::Two(cells.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect()),
        4 => Values::Four(cells.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()),
        _ => return None,
    };
    Some((identity, values))
}

impl Sequence {
    pub(super) fn checkpoint<'a>(&self, budget: &'a Budget) -> Option<&'a Checkpoint> {
        budget
            .checkpoint::<Checkpoint>()
            .filter(|checkpoint| *checkpoint.identity == self.identity())
    }

    pub(super) fn adopt_checkpoint(&mut self, budget: &Budget) -> Result<()> {
        let Some(checkpoint) = self.checkpoint(budget).filter(|_| self.values.len() == 0) else {
            return Ok(());
        };
        let mut saved = checkpoint.values.lock().unwrap_or_else(PoisonError::into_inner);
        // The kernels keep a few bytes for each value up to the largest.
        let tables = 16 * u64::from(saved.iter().max().unwrap_or(0));
        budget.hold("the checkpoint", (saved.len() * saved.width()) as u64 + tables)?;
        self.values = std::mem::take(&mut saved);
        self.growth = super::Growth::default();
        Ok(())
    }

    pub(super) fn offer_checkpoint(&self, last: bool, budget: &Budget) {
        if let Some(Checkpoint { identity, on_pause: Some(save), .. }) = self.checkpoint(budget) {
            save(Pause { identity, values: &self.values, last });
        }
    }
}
