//! A network with one hidden layer of softsign units, and back-propagation through it.

use crate::limits;
use fastrand::Rng;

/// A weight beyond this is on its way to infinity, and sums of such weights would get there.
pub(crate) const LARGEST_WEIGHT: f32 = 10_000.0;
/// Sums are kept apart this many at a time, which lets the compiler use vector instructions.
const LANES: usize = 8;

/// The inputs that are not zero, each with its place. Most are zero at any one time.
pub(super) type Inputs = [(u8, f32)];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Network {
    inputs: usize,
    hidden: usize,
    /// The hidden units' biases; a row for each input; and for each output a row and then its bias.
    pub(super) weights: Vec<f32>,
}

impl Network {
    /// With every weight zero, and no outputs yet.
    pub fn blank(inputs: usize, hidden: usize) -> Self {
        Self { inputs, hidden, weights: vec![0.0; (1 + inputs) * hidden] }
    }

    /// Glorot's initialisation: each weight is uniform within ±√(6 / (fan in + fan out)), and each bias zero.
    pub(super) fn glorot([inputs, hidden, outputs]: [usize; 3], chance: &mut Rng) -> Self {
        let mut draw = |fans: usize| (chance.f32() * 2.0 - 1.0) * (6.0 / fans as f32).sqrt();
        let mut network = Self::blank(inputs, hidden);
        network.weights[hidden..].fill_with(|| draw(inputs + hidden));
        for _ in 0..outputs {
            network.add_output(&Vec::from_iter((0..hidden).map(|_| draw(hidden + outputs))), 0.0);
        }
        network
    }

    pub fn shape(&self) -> [usize; 3] {
        [self.inputs, self.hidden, (self.weights.len() - self.output_start(0)) / (self.hidden + 1)]
    }

    pub fn add_output(&mut self, weights: &[f32], bias: f32) {
        self.weights.extend(weights.iter().chain([&bias]));
    }

    pub fn biases(&self) -> &[f32] {
        &self.weights[..self.hidden]
    }

    pub fn biases_mut(&mut self) -> &mut [f32] {
        &mut self.weights[..self.hidden]
    }

    /// The weights from an input to each hidden unit.
    pub fn input(&self, input: usize) -> &[f32] {
        &self.weights[(1 + input) * self.hidden..][..self.hidden]
    }

    pub fn input_mut(&mut self, input: usize) -> &mut [f32] {
        &mut self.weights[(1 + input) * self.hidden..][..self.hidden]
    }

    /// The weights from each hidden unit to an output, and its bias.
    pub fn output(&self, output: usize) -> (&[f32], f32) {
        let start = self.output_start(output);
        (&self.weights[start..start + self.hidden], self.weights[start + self.hidden])
    }

    fn output_start(&self, output: usize) -> usize {
        (1 + self.inputs) * self.hidden + output * (self.hidden + 1)
    }

    /// False once any weight is infinite, not a number, or as good as that.
    pub(super) fn is_sound(&self) -> bool {
        self.weights.iter().all(|weight| weight.abs() <= LARGEST_WEIGHT)
    }

    fn activate(&self, inputs: &Inputs, units: &mut [f32]) {
        units.copy_from_slice(self.biases());
        for &(input, value) in inputs {
            add_scaled(units, self.input(input.into()), value);
        }
        for unit in units {
            *unit /= 1.0 + unit.abs();
        }
    }

    fn read(&self, units: &[f32], outputs: &[u16]) -> Vec<f32> {
        let rows = outputs.iter().map(|&output| self.output(output.into()));
        rows.map(|(weights, bias)| bias + dot(weights, units)).collect()
    }

    /// The values of these outputs.
    pub(super) fn run(&self, inputs: &Inputs, outputs: &[u16]) -> Vec<f32> {
        let units = &mut [0.0; limits::HIDDEN_UNITS][..self.hidden];
        self.activate(inputs, units);
        self.read(units, outputs)
    }

    /// Adds the slope of a loss, by each weight, to `gradient`. `slope` turns the values of the
    /// outputs into the loss's slope by each of them.
    pub(super) fn back_propagate(
        &self,
        inputs: &Inputs,
        outputs: &[u16],
        gradient: &mut [f32],
        slope: impl FnOnce(&mut [f32]),
    ) {
        let units = &mut [0.0; limits::HIDDEN_UNITS][..self.hidden];
        let blame = &mut [0.0; limits::HIDDEN_UNITS][..self.hidden];
        self.activate(inputs, units);
        let mut slopes = self.read(units, outputs);
        slope(&mut slopes);
        for (&output, slope) in outputs.iter().zip(slopes) {
            let start = self.output_start(output.into());
            add_scaled(&mut gradient[start..start + self.hidden], units, slope);
            gradient[start + self.hidden] += slope;
            add_scaled(blame, self.output(output.into()).0, slope);
        }
        for (blame, unit) in blame.iter_mut().zip(units.iter()) {
            *blame *= (1.0 - unit.abs()) * (1.0 - unit.abs());
        }
        add_scaled(&mut gradient[..self.hidden], blame, 1.0);
        for &(input, value) in inputs {
            add_scaled(&mut gradient[(1 + usize::from(input)) * self.hidden..][..self.hidden], blame, value);
        }
    }
}

#[inline]
pub(super) fn add_scaled(sums: &mut [f32], values: &[f32], scale: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value * scale;
    }
}

#[inline]
pub(super) fn dot(first: &[f32], second: &[f32]) -> f32 {
    let ((first, first_rest), (second, second_rest)) =
        (first.as_chunks::<LANES>(), second.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (first, second) in first.iter().zip(second) {
        for lane in 0..LANES {
            sums[lane] += first[lane] * second[lane];
        }
    }
    sums.iter().sum::<f32>() + first_rest.iter().zip(second_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// Turns the values of outputs into chances that add up to one.
pub(super) fn softmax(values: &mut [f32]) {
    let most = values.iter().copied().fold(f32::MIN, f32::max);
    // The floor keeps every logarithm finite, and the sums clear of slow subnormal numbers.
    values.iter_mut().for_each(|value| *value = (*value - most).clamp(-20.0, 0.0).exp());
    let total: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
}

/// In bits.
pub(super) fn entropy(chances: impl IntoIterator<Item = f32>) -> f32 {
    chances.into_iter().filter(|&chance| chance > 0.0).fold(0.0, |sum, chance| sum - chance * chance.log2())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn back_propagation_agrees_with_finite_differences() {
        let network = Network::glorot([6, 11, 5], &mut Rng::with_seed(1));
        let (inputs, outputs) = ([(0, 0.7), (2, -1.3), (5, 0.4)], [0, 3, 4]);
        let loss = |network: &Network| {
            let mut chances = network.run(&inputs, &outputs);
            softmax(&mut chances);
            -chances[1].ln()
        };
        let mut gradient = vec![0.0; network.weights.len()];
        network.back_propagate(&inputs, &outputs, &mut gradient, |values| {
            softmax(values);
            values[1] -= 1.0;
        });
        for (place, slope) in gradient.into_iter().enumerate() {
            let [less, more] = [-0.001, 0.001].map(|nudge| {
                let mut nudged = network.clone();
                nudged.weights[place] += nudge;
                loss(&nudged)
            });
            assert!(((more - less) / 0.002 - slope).abs() < 0.002, "weight {place}");
        }
    }

    #[test]
    fn glorot_fills_its_bounds_and_the_units_are_softsign() {
        let network = Network::glorot([6, 8, 5], &mut Rng::with_seed(1));
        let widest = |rows: Vec<&[f32]>| rows.concat().into_iter().map(f32::abs).fold(0.0, f32::max);
        let first = widest((0..6).map(|it| network.input(it)).collect()) / (6.0_f32 / 14.0).sqrt();
        let second = widest((0..5).map(|it| network.output(it).0).collect()) / (6.0_f32 / 13.0).sqrt();
        assert!((0.85..=1.0).contains(&first) && (0.85..=1.0).contains(&second), "{first} {second}");

        let mut plain = Network::blank(1, 1);
        plain.input_mut(0)[0] = 1.0;
        plain.add_output(&[1.0], 0.0);
        assert_eq!(plain.run(&[(0, -3.0)], &[0]), [-0.75]);
    }
}
