//! `drypoint figures`

#[derive(clap::Args)]
pub struct Arguments {}

impl Arguments {
    pub fn run(self) -> drypoint::Result<()> {
        Err(drypoint::Error::Setting("`figures` is not built yet".into()))
    }
}
