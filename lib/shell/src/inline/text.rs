//! Library calls that search or change text.

use super::calls::Call;
use super::evaluate::Evaluator;
use super::value::{Needle, Shape, Value};
use crate::lists;

/// Methods of a string, then functions whose first argument, or whose object, is the pattern.
const STRING_SEARCHES: &str =
    "count find rfind startswith endswith includes indexOf lastIndexOf startsWith endsWith matchAll";
const PATTERN_SEARCHES: &str = "findall finditer fullmatch test exec";
const CALLBACKS: &str = "forEach map flatMap filter findIndex find some every then";

impl<'t> Evaluator<'t> {
    pub fn text_call(&mut self, call: &Call<'t>) -> Option<Value<'t>> {
        let (name, object) = (call.name, &call.object);
        let operands =
            if call.module == "re" { call.values() } else { [vec![object.clone()], call.values()].concat() };
        if let (true, Shape::Function(callback)) = (lists(CALLBACKS, name), call.argument(0).shape) {
            return Some(self.each(object, |this, item| {
                this.apply(callback, &[(None, item.clone()), (None, Value::traced(item.trace))])
            }));
        }
        if let (true, Some(list)) =
            (lists("append extend push unshift insert splice pop", name), call.object_node)
        {
            let index = lists("insert splice pop", name)
                .then(|| call.argument(0))
                .filter(|_| !call.arguments.is_empty());
            self.change(list, index.as_ref(), &Value::from_all(&call.values()));
            return Some(Value::traced(object.trace.clone()));
        }
        // These fail where nothing matched, unless a test came first.
        if lists("start end span groups group", name) && self.condition.needles.is_empty() {
            self.verified.add(&object.trace);
        }
        let pattern_comes_first =
            lists(PATTERN_SEARCHES, name) || (self.is_python() && lists("search match sub subn", name));
        let (text, sought) = match (pattern_comes_first, &operands[..]) {
            (true, [sought, rest @ ..]) => (rest.iter().rfind(|operand| operand.is_from_file())?, sought),
            (false, [text, sought, ..]) if text.is_from_file() => (text, sought),
            _ => return None,
        };
        let mut found = text.probe(sought);
        match name {
            "index" | "rindex" => self.verified.add(&found),
            "replace" | "replaceAll" | "sub" | "subn" => {
                let new = operands.get(if pattern_comes_first { 1 } else { 2 });
                if let [Needle::Pattern { replacement, .. }] = &mut found.needles[..] {
                    *replacement = new.and_then(Value::word).cloned();
                }
                found.merge(&Value::from_all(&operands).trace);
            }
            // `split(old).join(new)` replaces. Splitting into lines does not.
            "split" if !self.is_python() && call.is_joined && !sought.as_word().text().trim().is_empty() => {
                found.merge(&text.trace)
            }
            _ if pattern_comes_first || lists(STRING_SEARCHES, name) || lists("search match", name) => {}
            _ => return None,
        }
        Some(Value::traced(found))
    }
}
