//! Heredocs, whose bodies start on the line after their operator.

use std::cell::OnceCell;
use std::rc::Rc;

use super::words::Until;
use super::{Parser, Part, Parts};
use crate::Limit;

pub struct Pending {
    delimiter: String,
    strips_tabs: bool,
    expands: bool,
    body: Rc<OnceCell<Parts>>,
}

impl Parser<'_> {
    /// Notes a heredoc. Its body is filled in when the line ends.
    pub(super) fn heredoc(&mut self, delimiter: &Parts, strips_tabs: bool) -> Rc<OnceCell<Parts>> {
        let expands = !delimiter.iter().any(|part| matches!(part, Part::Quoted(_)));
        let texts = delimiter.iter().map(|part| match part {
            Part::Bare(text) | Part::Quoted(text) => text.as_str(),
            Part::Expansion(expansion) => &expansion.source,
        });
        let body = Rc::default();
        self.heredocs.push(Pending {
            delimiter: texts.collect(),
            strips_tabs,
            expands,
            body: Rc::clone(&body),
        });
        body
    }

    pub(super) fn heredoc_bodies(&mut self) -> Result<(), Limit> {
        for heredoc in std::mem::take(&mut self.heredocs) {
            let text = self.body_of(&heredoc);
            let parts = if heredoc.expands {
                self.aside(&text, |parser| parser.parts(Until::EndOfText))?
            } else {
                vec![Part::Quoted(text)]
            };
            heredoc.body.get_or_init(|| parts);
        }
        Ok(())
    }

    /// Without its delimiter a body runs to the end of the text, as in bash.
    fn body_of(&mut self, heredoc: &Pending) -> String {
        let mut body = String::new();
        for whole in self.rest().split_inclusive('\n') {
            let line = if heredoc.strips_tabs { whole.trim_start_matches('\t') } else { whole };
            let after = line.strip_prefix(&heredoc.delimiter);
            // Bash also takes `EOF)` as the end of both the heredoc and a substitution around it.
            if let Some(after) = after.filter(|after| self.in_substitution && after.starts_with(')')) {
                self.at += whole.len() - after.len();
                break;
            }
            self.at += whole.len();
            if matches!(after, Some("" | "\n" | "\r\n")) {
                break;
            }
            body.push_str(line);
        }
        body
    }
}
