//! Which method draws which families.

use crate::family::Family::{self, *};
use crate::settings::{Drawing, Marks, Method, Need, Settings, Style};
use crate::{Error, Result};

impl Method {
    /// Whether it can draw a family.
    pub fn draws(self, family: Family) -> bool {
        match self {
            Self::Object => true,
            Self::Hybrid => family == ApparentRidges,
            Self::Screen => matches!(family, ApparentRidges | Contours),
            Self::Refined => {
                matches!(family, ApparentRidges | Contours | SuggestiveContours | Creases | Boundaries)
                    || family.is_highlight()
            }
            // Valleys of intensity stand for contours and suggestive contours, and ridges for highlights.
            Self::Image | Self::Abstracted => matches!(family, Contours | SuggestiveContours) || family.is_highlight(),
        }
    }
}

impl Drawing {
    /// Whether its method is one of the GPU's. The default is not.
    #[doc(hidden)]
    pub fn needs_opengl(&self) -> bool {
        self.method.is_some_and(|method| method != Method::Object)
    }

    /// The method and the families, with what is not set filled in. Fails if the method cannot draw what is asked.
    #[doc(hidden)]
    pub fn method_and_families(&self, as_is: bool) -> Result<(Method, Vec<Family>)> {
        let mut families = self.lines.clone().unwrap_or_else(|| self.default_families(as_is));
        families.sort();
        families.dedup();
        let method = self.method.unwrap_or(Method::Object);
        if let Some(&family) = families.iter().find(|&&family| !method.draws(family)) {
            let able: Vec<_> =
                Method::ALL.iter().filter(|other| other.draws(family)).map(|other| other.name()).collect();
            let (method, family, able) = (method.name(), family.name(), able.join(" or "));
            return Err(Error::setting("method", format!("{method} cannot draw {family}; {able} can")));
        }
        if method != Method::Object {
            if self.preset().marks != Marks::None || self.preset().wobble > 0.0 {
                let name = if self.marks.is_some() {
                    "marks"
                } else if self.wobble.is_some() {
                    "wobble"
                } else {
                    "style"
                };
                return Err(Error::setting(name, format!("only the object method has it, and not {}", method.name())));
            }
            let settings = Settings { drawing: self.clone(), ..Settings::default() };
            if let Some((setting, _)) = settings.changed().find(|(setting, _)| setting.needs.contains(&Need::Object)) {
                return Err(Error::setting(
                    &setting.name,
                    format!("only the object method has it, and not {}", method.name()),
                ));
            }
        }
        Ok((method, families))
    }

    fn default_families(&self, as_is: bool) -> Vec<Family> {
        let own = self.preset().families;
        match self.method {
            Some(Method::Hybrid) => vec![ApparentRidges],
            Some(Method::Screen) if as_is => vec![ApparentRidges],
            Some(Method::Screen) => vec![ApparentRidges, Contours],
            Some(Method::Image | Method::Abstracted) if self.style == Style::Ink => vec![Contours, SuggestiveContours],
            Some(Method::Image | Method::Abstracted) => own.to_vec(),
            _ if as_is || own.is_empty() => own.to_vec(),
            Some(Method::Refined) => [own, &[Contours, Creases, Boundaries]].concat(),
            _ => [own, &[Contours, Creases, Boundaries, Intersections, Sections]].concat(),
        }
    }
}
