//! Puts a cluster's name, team and parameters into a template.

use serde_json::{Value, json};

use super::TemplateSpec;
use super::parameters::{Parameters, Values, parameter_path};
use super::secrets::secrets_in;
use crate::gitops::{FluxName, config_path};
use crate::input::{Fault, Faults, Name, Path, quote, substitute};

const LITERAL_BRACES: &str = r#"{{ "{{" }}"#;

/// What a template may have between `{{` and `}}`.
pub(super) enum Reference<'a> {
    Name,
    Team,
    Parameter(&'a str),
    /// `{{ "{{" }}` stands for the two braces themselves.
    Braces,
}

impl<'a> Reference<'a> {
    pub fn parse(text: &'a str, parameters: &Parameters) -> Result<Self, String> {
        match (text, text.strip_prefix("parameters.")) {
            ("name", _) => Ok(Self::Name),
            ("team", _) => Ok(Self::Team),
            (r#""{{""# | "'{{'", _) => Ok(Self::Braces),
            (_, Some(name)) if parameters.has(name) => Ok(Self::Parameter(name)),
            _ => {
                let names =
                    parameters.names().into_iter().map(|name| format!(", parameters.{name}"));
                Err(format!(
                    "{} is not one of this template's references: name, team{}. \
                     For two literal braces, write {LITERAL_BRACES}",
                    quote(text),
                    names.collect::<String>(),
                ))
            }
        }
    }
}

/// A template's `cluster`, with the references replaced.
#[derive(Clone, Debug)]
pub struct Rendering {
    pub document: Value,
    /// Each path in the document that held a reference, and then the path in the cluster's request
    /// that gave its value: `name`, `team` or `template.parameters.NAME`.
    sources: Vec<(Path, Path)>,
}

impl TemplateSpec {
    /// Renders the template. `values` must have every parameter.
    pub fn render(&self, name: &Name, team: &Name, values: &Values) -> Result<Rendering, Faults> {
        let secrets: Vec<_> = secrets_in(&self.cluster).into_iter().map(|held| held.path).collect();
        let mut sources = Vec::new();
        let document = substitute(&self.cluster, |place, text| {
            if secrets.contains(place) {
                return Ok(None);
            }
            let (source, value) = match Reference::parse(text, &self.parameters)? {
                Reference::Braces => return Ok(Some(json!("{{"))),
                Reference::Name => (Path::dotted("name"), json!(name)),
                Reference::Team => (Path::dotted("team"), json!(team)),
                Reference::Parameter(name) => (parameter_path(name), json!(values.get(name))),
            };
            sources.push((place.clone(), source));
            Ok(Some(value))
        })?;
        Ok(Rendering { document, sources })
    }

    /// Renders the template with sample values, and returns what `check` finds wrong with it.
    ///
    /// A guessed sample may be refused where a real value would pass. So a fault in such a value
    /// counts only if no other value could mend it.
    pub fn try_out(&self, check: impl FnOnce(&Value) -> Result<(), Faults>) -> Result<(), Faults> {
        let name: Name = "example".parse().expect("it is a valid name");
        let team = self.teams.only().unwrap_or_else(Name::default_team);
        let samples = self.parameters.samples();
        let mut rendering = self.render(&name, &team, &samples)?;
        rendering.document["name"] = json!(name);
        let Err(Faults(mut faults)) = check(&rendering.document) else { return Ok(()) };

        faults.retain(|fault| {
            let path = fault.path();
            let is_guessed =
                rendering.parameters_at(&path).any(|name| self.parameters.is_guessed(name));
            // A password in a URL is a fault whatever the parameters are: every viewer would see it.
            !is_guessed
                || fault.is_credentials_in_url()
                || fault.is_wrong_type()
                || fault.is_unknown_field()
        });
        for fault in &mut faults {
            for parameter in rendering.parameters_at(&fault.path()) {
                fault.detail +=
                    &format!(" (when the parameter {parameter} is {})", samples[parameter]);
            }
        }
        if faults.is_empty() { Ok(()) } else { Err(Faults(faults)) }
    }
}

impl Rendering {
    /// Whether the template has a Flux configuration of this name.
    pub fn has(&self, configuration: &FluxName) -> bool {
        config_path(configuration).find(&self.document).is_object()
    }

    /// Returns the places in the request from which the value at `path` came.
    fn sources_of(&self, path: &Path) -> impl Iterator<Item = &Path> {
        let at_path = self.sources.iter().filter(move |(place, _)| path.strip(place).is_some());
        at_path.map(|(_, source)| source)
    }

    /// Returns the names of the parameters that the value at `path` holds.
    pub fn parameters_at(&self, path: &Path) -> impl Iterator<Item = &str> {
        self.sources_of(path).filter_map(|source| source.keys().get(2)).map(String::as_str)
    }

    /// Moves a fault in the rendering to the part of the request that caused it: a parameter, the
    /// name or the team. A fault with no such cause is returned as it is.
    pub fn blame(&self, fault: Fault) -> Fault {
        let path = fault.path();
        // A parameter has a longer path than the name or the team, and so takes the blame first.
        let source = self.sources_of(&path).max_by_key(|source| source.keys().len());
        let Some(source) = source.or_else(|| self.only_source_within(&path)) else { return fault };
        let detail =
            format!("the template uses this in {path}, which is refused: {}", fault.detail);
        Fault::at(source, detail)
    }

    /// Returns the source of all the references within `section`, if they have only one. A top-level
    /// section such as `aks` has none, because its faults may have any cause.
    fn only_source_within(&self, section: &Path) -> Option<&Path> {
        let within = self.sources.iter().filter(|(place, _)| place.strip(section).is_some());
        let mut sources = within.map(|(_, source)| source);
        let first = sources.next()?;
        (section.keys().len() > 1 && sources.all(|source| source == first)).then_some(first)
    }
}
