//! Warp has no hooks. It gets the skills and rules.

use anyhow::Result;
use serde_json::Value;

use super::{Facts, Host, Installable, Reply, Setup, Wiring};
use crate::{Event, Report, Stage};

#[derive(Debug)]
pub struct Warp;

const FACTS: Facts = Facts {
    name: "warp",
    title: "Warp",
    signs: &[".warp", "WARP.md"],
    notes: &["Warp has no hooks, so no guard runs in it. It gets the skills and rules only."],
    ..Facts::USUAL
};

impl Host for Warp {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn recognises(&self, _: &Value) -> bool {
        false
    }

    fn event(&self, _: &Value) -> Result<Option<Event>> {
        Ok(None)
    }

    fn render(&self, _: Stage, _: &Value, _: &Report) -> Reply {
        Reply::default()
    }
}

impl Installable for Warp {
    fn payload(&self, _: &Event) -> Option<Value> {
        None
    }

    fn wiring(&self, _: &Setup) -> Vec<Wiring> {
        Vec::new()
    }
}
