use super::*;

#[test]
fn a_growing_grid_ends_like_one_that_knew_its_size() {
    let (mut growing, mut sized) = (Grid::growing(), Grid::new([99_999, 4999], Blend::Count));
    for x in 0..100_000 {
        growing.add(x, x * 7 % 5000, 1);
        sized.add(x, x * 7 % 5000, 1);
    }
    assert_eq!((growing.span(), growing.size()), ([128, 8], [782, 625]));
    assert!(growing.numbers().eq(sized.numbers()));
    assert_eq!(growing.numbers().flatten().sum::<f64>(), 100_000.0);
}

#[test]
fn cells_blend_their_numbers() {
    for (blend, expected) in [(Blend::Count, 2.0), (Blend::Least, 3.0), (Blend::Mean, 5.5)] {
        let mut grid = Grid::new([2047, 2047], blend);
        grid.add(0, 1, 8);
        grid.add(1, 0, 3);
        assert_eq!(grid.numbers().take(2).collect::<Vec<_>>(), [Some(expected), None]);
    }
}

#[test]
fn ticks_are_round() {
    assert!(chart::ticks(100, 6).eq([0, 20, 40, 60, 80, 100]));
    assert!(chart::ticks(255, 4).eq([0, 64, 128, 192]));
    assert!(chart::ticks(0, 4).eq([0]));
}

#[test]
fn extreme_plots_can_be_drawn() {
    let game = Game::named("nim").unwrap();
    for values in [vec![], vec![0], vec![u64::MAX, 0, 7]] {
        let mut image = Vec::new();
        Picture::of_sequence(&game, (0..).zip(values)).write(ImageFormat::Png, &mut image).unwrap();
        assert!(image.starts_with(b"\x89PNG"));
    }
}
