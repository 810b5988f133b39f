//! `drypoint batch`

#[derive(clap::Args)]
pub struct Arguments {}

impl Arguments {
    pub fn run(self) -> drypoint::Result<()> {
        Err(drypoint::Error::Setting("`batch` is not built yet".into()))
    }
}
