use kumite_runtime::clock::Clock;

#[test]
fn a_minute_is_3600_ticks_on_any_display() {
    for hertz in [30, 60, 144, 240] {
        let mut clock = Clock::default();
        let ticks: u32 =
            (0..=60 * hertz).map(|frame| clock.ticks_due(f64::from(frame) / f64::from(hertz), 1.0)).sum();
        assert_eq!(ticks, 3600, "{hertz} Hz");
    }
}

#[test]
fn a_jittery_60_hz_display_gets_one_tick_every_frame() {
    let (mut clock, mut chance) = (Clock::default(), fastrand::Rng::with_seed(1));
    clock.ticks_due(0.0, 1.0);
    assert!(
        (1..600)
            .all(|frame| clock.ticks_due(f64::from(frame) / 60.0 + chance.f64() * 0.008 - 0.004, 1.0) == 1)
    );
}

#[test]
fn a_slow_frame_is_caught_up_by_a_quarter_second_at_most_and_a_suspension_not_at_all() {
    let mut clock = Clock::default();
    assert_eq!([0.0, 0.1, 0.9, 600.0, 600.05].map(|now| clock.ticks_due(now, 1.0)), [0, 6, 15, 0, 3]);
}
