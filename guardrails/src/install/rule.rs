//! A rule as a marked block in a rules file, in the form that `guardrails rules` knows.

use anyhow::{Context, Result};

#[derive(Clone, Copy)]
pub struct Rule {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! rule {
    ($name:literal) => {
        Rule { name: $name, text: include_str!(concat!(env!("GUARDRAILS_TEXTS"), "/rules/", $name, ".md")) }
    };
}

pub const ALL: [Rule; 3] =
    [rule!("evidence-based-completion"), rule!("fail-safe-defaults"), rule!("plan-vs-reality")];

impl Rule {
    pub fn is_in(&self, text: &str) -> Result<bool> {
        Ok(text.contains(&self.marks()[0]) || text.replace('\r', "").contains(self.text.trim_end()))
    }

    pub fn added_to(&self, text: &str) -> Result<String> {
        let ([begin, end], gap) = (self.marks(), if text.is_empty() { "" } else { "\n" });
        let block = format!("{gap}{begin}\n{}\n{end}\n", self.text.trim_end());
        let block = if text.contains("\r\n") { block.replace('\n', "\r\n") } else { block };
        Ok(if self.is_in(text)? { text.into() } else { [text, &block].concat() })
    }

    pub fn removed_from(&self, text: &str) -> Result<String> {
        let [begin, end] = self.marks();
        let Some((before, rest)) = text.split_once(&begin) else { return Ok(text.into()) };
        let (_, after) = rest.split_once(&end).with_context(|| format!("it has lost the line `{end}`"))?;
        Ok([before, after.trim_start_matches(['\r', '\n'])].concat())
    }

    fn marks(&self) -> [String; 2] {
        ["begin", "end"].map(|side| format!("<!-- {side} guardrails rule: {} -->", self.name))
    }
}
