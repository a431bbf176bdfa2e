//! The colours of pictures.

use bouton_rules::narrow::{Narrow, whole, whole_size};

pub type Colour = [u8; 3];

pub const PAPER: Colour = [255, 255, 255];
pub const INK: Colour = [28, 32, 40];
pub const FAINT_INK: Colour = [96, 104, 116];
pub const RULING: Colour = [232, 235, 240];
pub const MARK: Colour = [24, 56, 128];

/// For a share from 0 to 1. It grows lighter all the way, so it also reads in grey.
pub fn heat(share: f64) -> Colour {
    const STOPS: [Colour; 6] = [
        [22, 14, 66],
        [58, 62, 150],
        [30, 126, 160],
        [58, 178, 122],
        [186, 208, 62],
        [255, 226, 110],
    ];
    along(&STOPS, share)
}

/// For how full a cell is, from 0 to 1. Even the emptiest stands out from the paper.
pub fn density(share: f64) -> Colour {
    along(&[[120, 160, 220], MARK], share)
}

fn along(stops: &[Colour], share: f64) -> Colour {
    let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
    let below = whole_size(place).min(stops.len() - 2);
    mix(stops[below], stops[below + 1], place - below as f64)
}

pub fn mix(from: Colour, to: Colour, share: f64) -> Colour {
    [0, 1, 2].map(|i| {
        whole((f64::from(from[i]) * (1.0 - share) + f64::from(to[i]) * share).round()).narrow()
    })
}
