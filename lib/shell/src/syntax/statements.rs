//! Lists, pipelines, compound commands and redirects.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{
    Assignment, Chain, DECLARERS, Kind, List, Parser, Part, Parts, Pipeline, Redirect, Statement, bare,
    ends_word, is_name_byte,
};
use crate::{Limit, MOST_COMMANDS, lists};

const CLOSERS: &str = "then do done fi elif else esac }";

impl<'t> Parser<'t> {
    pub(super) fn program(&mut self) -> Result<List, Limit> {
        let mut list = self.list()?;
        while self.peek().is_some() {
            self.understood = false;
            if self.take_while(|byte| !ends_word(byte)).is_empty() {
                self.take_character();
            }
            list.extend(self.list()?);
        }
        Ok(list)
    }

    /// Commands up to whatever closes them, which is left for the caller.
    pub(super) fn list(&mut self) -> Result<List, Limit> {
        let mut list = List::new();
        loop {
            self.skip_lines()?;
            let ends_arm = self.rest().starts_with(";;") || self.rest().starts_with(";&");
            if ends_arm || matches!(self.peek(), None | Some(b')')) || lists(CLOSERS, self.keyword()) {
                return Ok(list);
            }
            if !self.eat(";") {
                list.push(self.chain()?);
            }
        }
    }

    /// The next word, if it is short enough to be a reserved one.
    fn keyword(&self) -> &'t str {
        let rest = self.rest();
        let length = rest.bytes().take(10).position(ends_word).unwrap_or(rest.len());
        if length < 10 { &rest[..length] } else { "" }
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.keyword() == keyword && self.eat(keyword)
    }

    fn list_until(&mut self, closer: &str) -> Result<List, Limit> {
        let list = self.list()?;
        self.expect(closer);
        Ok(list)
    }

    fn chain(&mut self) -> Result<Chain, Limit> {
        let mut pipelines = vec![self.pipeline(false)?];
        loop {
            let is_fallback = self.eat("||");
            if !is_fallback && !self.eat("&&") {
                return Ok(Chain { pipelines, background: self.eat("&") });
            }
            self.skip_lines()?;
            pipelines.push(self.pipeline(is_fallback)?);
        }
    }

    fn pipeline(&mut self, is_fallback: bool) -> Result<Pipeline, Limit> {
        if self.eat_keyword("time") {
            self.eat_keyword("-p");
        }
        let negated = self.eat_keyword("!");
        let mut stages = vec![self.statement()?];
        while !self.rest().starts_with("||") && (self.eat("|&") || self.eat("|")) {
            self.skip_lines()?;
            stages.push(self.statement()?);
        }
        Ok(Pipeline { is_fallback, negated, stages })
    }

    fn statement(&mut self) -> Result<Statement, Limit> {
        self.statements += 1;
        if self.statements > MOST_COMMANDS {
            return Err(Limit::Commands);
        }
        self.skip_blanks();
        let opener = if self.peek() == Some(b'(') { "(" } else { self.keyword() };
        if !lists("( { [[ if case while until for select function", opener) {
            return self.simple();
        }
        let kind = self.nested(|parser| parser.compound(opener))?;
        let mut redirects = Vec::new();
        while self.redirect(&mut redirects)? {}
        Ok(Statement { kind, redirects })
    }

    fn compound(&mut self, opener: &str) -> Result<Kind, Limit> {
        if let Some(parts) = self.arithmetic()? {
            return Ok(Kind::Test(parts));
        }
        self.eat(opener);
        match opener {
            "(" => self.list_until(")").map(Kind::Subshell),
            "{" => self.list_until("}").map(Kind::Group),
            "[[" => self.test(),
            "if" => self.conditional(),
            "case" => self.case(),
            "for" | "select" => self.for_loop(),
            "function" => {
                self.skip_blanks();
                let name = self.take_while(|byte| !ends_word(byte));
                self.eat_empty_parentheses();
                self.function(name)
            }
            _ => Ok(Kind::While { condition: self.list_until("do")?, body: self.list_until("done")? }),
        }
    }

    fn test(&mut self) -> Result<Kind, Limit> {
        let mut parts = Parts::new();
        while !self.eat_keyword("]]") {
            match self.peek() {
                None => {
                    self.understood = false;
                    break;
                }
                Some(byte) if ends_word(byte) => self.at += 1,
                Some(_) => parts.extend(self.word()?),
            }
        }
        Ok(Kind::Test(parts))
    }

    fn conditional(&mut self) -> Result<Kind, Limit> {
        let (mut tests, mut branches) = (self.list_until("then")?, vec![self.list()?]);
        while self.eat_keyword("elif") {
            tests.extend(self.list_until("then")?);
            branches.push(self.list()?);
        }
        if self.eat_keyword("else") {
            branches.push(self.list()?);
        }
        self.expect("fi");
        Ok(Kind::Choice { tests, branches })
    }

    fn case(&mut self) -> Result<Kind, Limit> {
        self.skip_blanks();
        let mut tested = self.word()?;
        self.skip_lines()?;
        self.expect("in");
        let mut branches = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat_keyword("esac") {
                break;
            }
            self.eat("(");
            while {
                tested.extend(self.words()?.into_iter().flatten());
                self.eat("|")
            } {}
            if !self.eat(")") {
                self.understood = false;
                break;
            }
            branches.push(self.list()?);
            let _ = self.eat(";;&") || self.eat(";;") || self.eat(";&");
        }
        Ok(Kind::Choice { tests: vec![Chain::of(vec![Kind::Test(tested).into()])], branches })
    }

    fn for_loop(&mut self) -> Result<Kind, Limit> {
        self.skip_blanks();
        let counts = self.arithmetic()?.is_some();
        let variable = self.take_while(is_name_byte).into();
        self.skip_lines()?;
        let items = if self.eat_keyword("in") { Some(self.words()?) } else { None };
        self.eat(";");
        self.skip_lines()?;
        self.expect("do");
        let body = self.list_until("done")?;
        Ok(if counts {
            Kind::While { condition: List::new(), body }
        } else {
            Kind::For { variable, items, body }
        })
    }

    fn eat_empty_parentheses(&mut self) -> bool {
        self.skip_blanks();
        self.eat("()") || self.eat("( )")
    }

    fn function(&mut self, name: &str) -> Result<Kind, Limit> {
        self.skip_lines()?;
        Ok(Kind::Function { name: name.into(), body: Rc::new(self.statement()?) })
    }

    fn simple(&mut self) -> Result<Statement, Limit> {
        let (start, mut declares) = (self.at, false);
        let (mut assignments, mut words, mut redirects) = (Vec::new(), Vec::<Parts>::new(), Vec::new());
        loop {
            if self.redirect(&mut redirects)? {
                continue;
            }
            if (words.is_empty() || declares)
                && let Some(assignment) = self.assignment()?
            {
                assignments.push(assignment);
                continue;
            }
            if !self.at_word() {
                break;
            }
            let word = self.word()?;
            if let (true, [Part::Bare(name)]) = (words.is_empty(), &word[..]) {
                if self.eat_empty_parentheses() {
                    return Ok(Statement { kind: self.nested(|parser| parser.function(name))?, redirects });
                }
                declares = lists(DECLARERS, name);
            }
            words.push(word);
        }
        self.understood &= self.at > start && self.peek() != Some(b'(');
        Ok(Statement { kind: Kind::Simple { assignments, words }, redirects })
    }

    fn at_word(&self) -> bool {
        self.peek().is_some_and(|byte| !ends_word(byte)) || self.at_process_substitution()
    }

    /// The words up to the next operator or the end of the line.
    fn words(&mut self) -> Result<Vec<Parts>, Limit> {
        let mut words = Vec::new();
        self.skip_blanks();
        while self.at_word() {
            words.push(self.word()?);
            self.skip_blanks();
        }
        Ok(words)
    }

    fn assignment(&mut self) -> Result<Option<Assignment>, Limit> {
        let start = self.at;
        let name = self.take_while(is_name_byte);
        let is_element = self.eat("[")
            && !self.take_while(|byte| byte != b']' && !ends_word(byte)).is_empty()
            && self.eat("]");
        let append = self.eat("+") || is_element;
        if !name.starts_with(|first: char| !first.is_ascii_digit()) || !self.eat("=") {
            self.at = start;
            return Ok(None);
        }
        let is_array = self.eat("(");
        let mut values = if is_array { self.words()? } else { vec![self.word()?] };
        while is_array && self.peek() == Some(b'\n') {
            self.skip_lines()?;
            values.extend(self.words()?);
        }
        if is_array {
            self.expect(")");
        }
        Ok(Some(Assignment { name: name.into(), append, is_array: is_array || is_element, values }))
    }

    /// Skips blanks, then takes a redirect if one is next.
    fn redirect(&mut self, redirects: &mut Vec<Redirect>) -> Result<bool, Limit> {
        const OPERATORS: [&str; 12] =
            ["<<<", "<<-", "<<", "<>", "<&", "<", "&>>", "&>", ">>", ">|", ">&", ">"];
        self.skip_blanks();
        let start = self.at;
        let descriptor = self.take_while(|byte| byte.is_ascii_digit());
        let may_be_operator =
            matches!(self.peek(), Some(b'<' | b'>')) || (descriptor.is_empty() && self.peek() == Some(b'&'));
        let operator = (may_be_operator && !self.at_process_substitution())
            .then(|| OPERATORS.into_iter().find(|operator| self.eat(operator)));
        let Some(operator) = operator.flatten() else {
            self.at = start;
            return Ok(false);
        };
        self.skip_blanks();
        self.understood &= self.at_word();
        let mut target = self.word()?;
        let is_stdout = matches!(descriptor, "" | "1") && operator != "<>";
        let is_descriptor =
            bare(&target).is_some_and(|text| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-'));
        redirects.extend(match operator {
            "<<" | "<<-" => Some(Redirect::Text(self.heredoc(&target, operator == "<<-"))),
            "<<<" => {
                target.push(Part::Quoted("\n".into()));
                Some(Redirect::Text(Rc::new(OnceCell::from(target))))
            }
            "<" => Some(Redirect::Input(target)),
            "<&" => None,
            ">&" if is_descriptor => is_stdout.then_some(Redirect::StdoutElsewhere),
            _ => Some(Redirect::Output {
                target,
                append: operator.ends_with(">>") || operator == "<>",
                is_stdout,
            }),
        });
        Ok(true)
    }
}
