//! What an installation adds to text files, and how each addition is made and taken back.

use std::mem::discriminant;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use hook::hosts::Wiring;
use serde_json::{Map, Value};

use super::block::Block;
use super::settings::Settings;
use super::shell_prefix::ShellPrefix;
use crate::installation::{DISPATCHER, Installation, names_dispatcher};
use crate::rules::Rule;

pub struct Part {
    pub file: PathBuf,
    pub content: Content,
    /// It is not added now, but goes with the installation if it is there.
    pub dormant: bool,
}

pub enum Content {
    Hooks {
        hooks: Map<String, Value>,
        defaults: Map<String, Value>,
    },
    ShellPrefix(ShellPrefix),
    Block(Block),
    /// A whole file that starts the dispatcher.
    Launcher {
        text: String,
        executable: bool,
    },
    /// A whole file that is the user's once they change it.
    Document(&'static str),
    Rule(Rule),
}

/// What makes the installation's hosts start the dispatcher.
pub fn wiring(installation: &Installation) -> Vec<Part> {
    let part = |wiring: Wiring| {
        let file = installation.root.join(wiring.file());
        let content = match wiring {
            Wiring::JsonHooks { hooks, defaults, .. } => Content::Hooks { hooks, defaults },
            Wiring::Block { text, .. } => Content::Block(Block::new(text)),
            Wiring::Whole { text, executable, .. } => Content::Launcher { text, executable },
        };
        Part::new(file, content)
    };
    installation.hosts().into_iter().flat_map(|host| installation.wiring(host)).map(part).collect()
}

impl Part {
    pub fn new(file: PathBuf, content: Content) -> Self {
        Self { file, content, dormant: false }
    }

    /// Whether adding one of the two replaces the other.
    pub fn is_like(&self, other: &Self) -> bool {
        self.file == other.file && discriminant(&self.content) == discriminant(&other.content)
    }

    /// The user may have had it before the installation did.
    pub fn is_guidance(&self) -> bool {
        matches!(self.content, Content::Document(_) | Content::Rule(_))
    }

    /// Here and below, `None` is a file that does not exist.
    pub fn add_to(&self, text: Option<String>) -> Result<Option<String>> {
        let there = text.as_deref();
        Ok(Some(match &self.content {
            Content::Hooks { hooks, .. } if hooks.is_empty() => return self.remove_from(text),
            Content::Hooks { hooks, defaults } => {
                let settings = Settings::parse(there)?;
                settings.add_defaults(defaults);
                settings.set_hooks(hooks)?;
                settings.text()
            }
            Content::ShellPrefix(prefix) => {
                let settings = Settings::parse(there)?;
                prefix.set_in(&settings)?;
                settings.text()
            }
            Content::Block(block) => block.add_to(there.unwrap_or_default())?,
            Content::Launcher { text, .. } => {
                ensure!(
                    there.is_none_or(is_launcher),
                    "it is another hook, and the host runs only one of that name"
                );
                text.clone()
            }
            Content::Document(document) => there.unwrap_or(document).into(),
            Content::Rule(rule) => rule.added_to(there.unwrap_or_default())?,
        }))
    }

    pub fn remove_from(&self, text: Option<String>) -> Result<Option<String>> {
        let Some(text) = text else { return Ok(None) };
        // A file goes only if it is this removal that empties it.
        let unless_spent = |rest: String| (rest == text || !rest.trim().is_empty()).then_some(rest);
        let from_settings = |remove: &dyn Fn(&Settings) -> Result<()>, defaults: &Map<String, Value>| {
            let settings = Settings::parse(Some(&text))?;
            let before = settings.text();
            remove(&settings)?;
            Ok(if settings.text() == before { Some(text.clone()) } else { settings.text_if_any(defaults) })
        };
        match &self.content {
            Content::Hooks { defaults, .. } => {
                let remove = |settings: &Settings| {
                    settings.remove_hooks(&names_dispatcher);
                    Ok(())
                };
                from_settings(&remove, defaults)
            }
            Content::ShellPrefix(prefix) => from_settings(&|settings| prefix.unset_in(settings), &Map::new()),
            Content::Block(block) => block.remove_from(&text).map(unless_spent),
            Content::Launcher { .. } => Ok((!is_launcher(&text)).then_some(text)),
            Content::Document(document) => Ok((text != *document).then_some(text)),
            Content::Rule(rule) => rule.removed_from(&text).map(unless_spent),
        }
    }
}

fn is_launcher(text: &str) -> bool {
    text.contains(DISPATCHER)
}
