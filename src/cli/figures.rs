//! `drypoint figures`

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use drypoint::Result;
use drypoint::program::{FigureContext, Part, Timing};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::device::Device;
use super::flags::Models;
use super::streams;

#[derive(clap::Args)]
pub struct Arguments {
    /// What to make: highlights/3, apparent-ridges, figures, claims or table-1. By default, everything
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// The folder to write into
    #[arg(short, long, value_name = "FOLDER", default_value = "figures")]
    output: PathBuf,
    /// Only list what would be made
    #[arg(long)]
    list: bool,
    /// The number of views around each model, for the table
    #[arg(long, value_name = "N", default_value_t = 48, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    frames: u32,
    /// The processor's name, for the table; by default, what the system reports
    #[arg(long, value_name = "TEXT")]
    processor: Option<String>,
    #[command(flatten)]
    models: Models,
    #[command(flatten)]
    device: Device,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let named = self.names.iter().map(|name| Part::named(name)).collect::<Result<Vec<_>>>()?;
        let parts = if named.is_empty() { Part::all() } else { named.concat() };
        if self.list {
            return parts.iter().try_for_each(|part| streams::print(format!("{:27}{}", part.name(), part.about())));
        }
        let timing = Timing { frames: self.frames, processor: self.processor.unwrap_or_else(Timing::this_processor) };
        let mut context = FigureContext::new(self.device.renderer()?, self.models.cache());

        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {elapsed:>3} {msg:26}")
            .expect("the template is sound");
        let bar = ProgressBar::new(parts.len() as u64).with_style(style).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_secs(1));
        for part in parts {
            bar.set_message(part.name());
            let line = match part.make(&mut context, &timing, &self.output)? {
                Some(path) => path.display().to_string(),
                None => format!("{}: not drawn, since its models are absent", part.name()),
            };
            bar.suspend(|| streams::print(line))?;
            bar.inc(1);
        }
        bar.finish_and_clear();
        context.absent().for_each(|error| _ = writeln!(std::io::stderr(), "{}", crate::advice::message(error)));
        Ok(())
    }
}
