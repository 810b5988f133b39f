//! `drypoint models`

#[derive(clap::Args)]
pub struct Arguments {}

impl Arguments {
    pub fn run(self) -> drypoint::Result<()> {
        Err(drypoint::Error::Setting("`models` is not built yet".into()))
    }
}
