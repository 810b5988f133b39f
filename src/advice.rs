//! The flags and commands that remedy the library's errors, which name none.

use drypoint::{CatalogueError, Error, FieldError, GlError, ViewError};

/// An error's message, for a user of the program.
pub fn message(error: &Error) -> String {
    let advice = match error.without_file() {
        Error::BadValue { .. } if std::ptr::eq(error, error.without_file()) => return format!("--{error}"),
        Error::Field(FieldError::Expression { .. }) => return format!("--implicit: {}", error.without_file()),
        Error::UnknownSetting(_) => "; `drypoint render --help` lists them",
        Error::View(ViewError::FacesAway) => "; add --two-sided, or turn the camera",
        Error::View(ViewError::EyeAtTarget) => "; give a --target apart from --eye",
        Error::View(_) => "; check --eye, --target, --camera and --zoom, or leave them out",
        Error::OpenGl(GlError::NoSuchDevice(_)) => "; `drypoint info` lists those that --gpu takes",
        Error::OpenGl(GlError::Driver { .. }) => " with --gpu",
        Error::Catalogue(CatalogueError::UnknownModel(_)) => "; `drypoint models` lists them",
        Error::Catalogue(CatalogueError::NoCacheFolder) => "; name a folder with --models",
        Error::Catalogue(CatalogueError::Absent { name, in_chosen_folder, .. }) => &match in_chosen_folder {
            true => format!("; `drypoint models fetch {name}` with the same --models downloads it"),
            false => {
                format!("; `drypoint models fetch {name}` downloads it, or name a folder that holds it with --models")
            }
        },
        _ => "",
    };
    format!("{error}{advice}")
}

/// Whether the command line is at fault.
pub fn is_usage(error: &Error) -> bool {
    matches!(
        error,
        Error::Setting(_)
            | Error::BadValue { .. }
            | Error::UnknownSetting(_)
            | Error::View(_)
            | Error::Field(FieldError::Expression { .. })
            | Error::OpenGl(GlError::NoSuchDevice(_))
            | Error::Catalogue(CatalogueError::UnknownModel(_) | CatalogueError::NoCacheFolder)
    )
}
