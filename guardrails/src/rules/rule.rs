//! A rule for the agent, and the marked block in which it stands in a Markdown file.

use std::ops::Range;

use anyhow::{Context, Result};
use project::config::nearest;

use crate::install::block::line_break;

macro_rules! rule {
    ($name:literal) => {
        Rule { name: $name, text: include_str!(concat!(env!("GUARDRAILS_TEXTS"), "/rules/", $name, ".md")) }
    };
}

pub const ALL: [Rule; 3] =
    [rule!("evidence-based-completion"), rule!("fail-safe-defaults"), rule!("plan-vs-reality")];

#[derive(Clone, Copy)]
pub struct Rule {
    pub name: &'static str,
    pub text: &'static str,
}

impl Rule {
    pub fn named(name: &str) -> Result<Self> {
        let name = name.trim_start_matches("rules/").trim_end_matches(".md");
        ALL.into_iter().find(|rule| rule.name == name).with_context(|| {
            let meant = nearest(name, ALL.map(|rule| rule.name)).unwrap_or_default();
            format!("there is no rule `{name}`; did you mean `{meant}`?")
        })
    }

    /// As a block, or copied by hand.
    pub fn is_in(&self, text: &str) -> Result<bool> {
        Ok(self.block_in(text)?.is_some() || text.replace('\r', "").contains(&self.body()))
    }

    pub fn added_to(&self, text: &str) -> Result<String> {
        // A file without a final line break stays without one, so that its bytes can be given back.
        let (before, after) = match text.chars().last() {
            _ if self.is_in(text)? => return Ok(text.into()),
            None => ("", "\n"),
            Some('\n') => ("\n", "\n"),
            Some(_) => ("\n", ""),
        };
        let [start, end] = self.marks();
        let block = format!("{before}{start}\n{}\n{end}{after}", self.body());
        Ok(format!("{text}{}", block.replace('\n', line_break(text))))
    }

    pub fn removed_from(&self, text: &str) -> Result<String> {
        let Some(block) = self.block_in(text)? else { return Ok(text.into()) };
        let (before, after, line_break) = (&text[..block.start], &text[block.end..], line_break(text));
        let before = before.strip_suffix(line_break).unwrap_or(before);
        let after = match before.chars().last() {
            None => after.trim_start_matches(line_break),
            Some('\n') => after.strip_prefix(line_break).unwrap_or(after),
            Some(_) => after,
        };
        Ok(format!("{before}{after}"))
    }

    fn marks(&self) -> [String; 2] {
        ["begin", "end"].map(|side| format!("<!-- {side} guardrails rule: {} -->", self.name))
    }

    pub fn body(&self) -> String {
        self.text.trim_end().replace('\r', "")
    }

    fn block_in(&self, text: &str) -> Result<Option<Range<usize>>> {
        let [start, end] = self.marks();
        let Some(from) = text.find(&start) else { return Ok(None) };
        let length = text[from..].find(&end);
        let length =
            length.with_context(|| format!("the line `{end}` is gone; put it back where the rule ends"))?;
        Ok(Some(from..from + length + end.len()))
    }
}
