//! The clock and the timed loop.

use super::{Result, counting};
use std::{hint::black_box, time::Instant};

/// Returns the cost of one reading, and the smallest step between two.
pub fn measure_clock() -> (u128, u128) {
    let readings: Vec<Instant> = (0..2000).map(|_| Instant::now()).collect();
    let mut steps: Vec<u128> = readings.windows(2).map(|w| (w[1] - w[0]).as_nanos()).collect();
    steps.sort_unstable();
    (steps[steps.len() / 2], steps.into_iter().find(|&step| step > 0).unwrap_or(0))
}

pub trait Operation {
    fn time(&mut self, samples: usize, batch: usize) -> Result<Vec<u128>>;
    /// Times each call separately, including freeing the previous result.
    fn time_singly(&mut self, calls: usize) -> Result<Vec<u128>>;
    /// Returns the bytes allocated by these calls, and the number of allocations.
    fn count(&mut self, calls: usize) -> Result<(usize, usize)>;
    fn last(&self) -> Result<String>;
}

/// Calls `call` on each input in turn. Freeing a result is timed only with `frees`.
pub struct Loop<I: 'static, R, C, S> {
    inputs: &'static [I],
    frees: bool,
    call: C,
    format: S,
    results: Vec<R>,
}

impl<I, R: 'static, C, S> Loop<I, R, C, S>
where
    C: Fn(&'static I) -> Result<R> + 'static,
    S: Fn(&R) -> Result<String> + 'static,
{
    pub fn boxed(inputs: &'static [I], frees: bool, call: C, format: S) -> Box<dyn Operation> {
        Box::new(Self { inputs, frees, call, format, results: Vec::with_capacity(1) })
    }

    fn run(&mut self, calls: usize, frees: bool) -> Result<()> {
        for _ in 0..calls / self.inputs.len() {
            for input in self.inputs {
                if frees {
                    self.results.clear();
                }
                self.results.push((self.call)(black_box(input))?);
                black_box(self.results.as_ptr());
            }
        }
        Ok(())
    }
}

impl<I, R: 'static, C, S> Operation for Loop<I, R, C, S>
where
    C: Fn(&'static I) -> Result<R> + 'static,
    S: Fn(&R) -> Result<String> + 'static,
{
    fn time(&mut self, samples: usize, batch: usize) -> Result<Vec<u128>> {
        let mut times = Vec::with_capacity(samples);
        for _ in 0..samples {
            if !self.frees {
                self.results.clear();
                self.results.reserve(batch);
                // glibc coalesces freed chunks at its next large request, which must not be timed.
                black_box(Vec::<u8>::with_capacity(4096));
            }
            let start = Instant::now();
            self.run(batch, self.frees)?;
            times.push(start.elapsed().as_nanos());
        }
        Ok(times)
    }

    fn time_singly(&mut self, calls: usize) -> Result<Vec<u128>> {
        let mut times = Vec::with_capacity(calls);
        for input in self.inputs.iter().cycle().take(calls) {
            let start = Instant::now();
            self.results.clear();
            self.results.push((self.call)(black_box(input))?);
            black_box(self.results.as_ptr());
            times.push(start.elapsed().as_nanos());
        }
        Ok(times)
    }

    fn count(&mut self, calls: usize) -> Result<(usize, usize)> {
        let (outcome, counts) = counting::during(|| self.run(calls, true));
        outcome.map(|()| counts)
    }

    fn last(&self) -> Result<String> {
        let result = self.results.last().ok_or("nothing was timed")?;
        Ok(format!(r#"{{"index":{},{}}}"#, self.inputs.len() - 1, (self.format)(result)?))
    }
}
