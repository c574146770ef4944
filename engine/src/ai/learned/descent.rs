//! Steps down a gradient.

use super::network::{Network, add_scaled, dot};
use super::{Design, Stopped, Workshop};

/// A batch is split among the cores in pieces of this size, however many cores there are.
const PIECE: usize = 64;
/// The longest gradient that Adam follows, so that one odd batch does not spoil its averages.
const STEEPEST: f32 = 1.0;
const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;

#[derive(Clone)]
pub(super) enum Descent {
    /// The gradient times the rate.
    Plain,
    /// Each weight's step is scaled by running averages of its own slope.
    Adam { averages: Vec<[f32; 2]>, steps: i32 },
}

impl Descent {
    pub fn adam() -> Self {
        Self::Adam { averages: Vec::new(), steps: 0 }
    }

    pub fn of(design: Design) -> Self {
        if design == Design::Rich { Self::adam() } else { Self::Plain }
    }

    /// One step down the mean slope of a batch. `slope` adds one example's to a gradient.
    pub fn step<T: Sync>(
        &mut self,
        network: &mut Network,
        rate: f32,
        batch: &[T],
        workshop: &dyn Workshop,
        slope: impl Fn(&Network, &T, &mut [f32]) + Sync,
    ) -> Result<(), Stopped> {
        let size = network.weights.len();
        let pieces = workshop.map(&Vec::from_iter(batch.chunks(PIECE)), |piece| {
            let mut gradient = vec![0.0; size];
            piece.iter().for_each(|example| slope(network, example, &mut gradient));
            gradient
        })?;
        let mut gradient = vec![0.0; size];
        pieces.iter().for_each(|piece| add_scaled(&mut gradient, piece, 1.0 / batch.len() as f32));
        match self {
            Self::Plain => add_scaled(&mut network.weights, &gradient, -rate),
            Self::Adam { averages, steps } => {
                // Not zero, and never decaying to it: arithmetic on subnormal numbers is very slow.
                const TRACE: f32 = 1e-20;
                averages.resize(size, [0.0; 2]);
                *steps = steps.saturating_add(1);
                let scale = (STEEPEST / dot(&gradient, &gradient).sqrt()).min(1.0);
                let rate = rate * (1.0 - SQUARE_DECAY.powi(*steps)).sqrt() / (1.0 - MEAN_DECAY.powi(*steps));
                for ((weight, [mean, square]), slope) in
                    network.weights.iter_mut().zip(averages).zip(gradient)
                {
                    let slope = slope * scale;
                    *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * slope + TRACE;
                    *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * slope * slope + TRACE;
                    *weight -= rate * *mean / (square.sqrt() + 1e-6);
                }
            }
        }
        Ok(())
    }
}
