//! What a job will cost at its full size, judging by how its cost has grown so far.

/// A forecast is far from exact, so only this part of it is taken for certain.
const CERTAIN: f64 = 1.0 / 16.0;
/// Two points that give a power of the size lie so far apart, in their sizes and in their amounts.
const SPREAD: (f64, f64) = (1.15, 4.0);

/// Ascending sizes, each with the amount that all up to it have taken.
#[derive(Default)]
pub struct Forecast(Vec<(f64, f64)>);

impl Forecast {
    pub fn note(&mut self, size: f64, amount: f64) {
        if self.0.last().is_none_or(|last| size > 1.02 * last.0) && size * amount > 0.0 {
            self.0.push((size, amount));
        }
    }

    /// By how much the last amount will at least have grown at this size. It is 1 where the points
    /// are too few, or where their growth slows down, since it may then stop.
    pub fn growth(&self, goal: f64) -> f64 {
        let before = |(size, amount): (f64, f64)| {
            let mut points = self.0.iter().copied();
            let earlier =
                points.rfind(|it| SPREAD.0 * it.0 <= size && SPREAD.1 * it.1 <= amount)?;
            Some((earlier, (amount / earlier.1).ln() / (size / earlier.0).ln()))
        };
        let steady = self.0.last().and_then(|&last| {
            let (middle, late) = before(last)?;
            let early = before(middle)?.1;
            (late > 0.8 * early).then(|| (goal / last.0).powf(early.min(late)))
        });
        steady.map_or(1.0, |growth| (CERTAIN * growth).max(1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_steady_growth_is_carried_on() {
        let growth = |amount: fn(f64) -> f64| {
            let mut forecast = Forecast::default();
            (1..=50).for_each(|size| forecast.note(size.into(), amount(size.into())));
            forecast.growth(500.0)
        };
        assert!((growth(|size| size.powi(4)) - 1e4 * CERTAIN).abs() < 1.0);
        assert!(growth(f64::exp2) > 1e20);
        assert_eq!(growth(|size| size.min(25.0).powi(4) + size), 1.0);
        assert_eq!(growth(|size| size + if size < 45.0 { 0.0 } else { 1e9 }), 1.0);
    }
}
