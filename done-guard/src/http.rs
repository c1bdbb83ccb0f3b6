//! What a command-line HTTP client was asked to do, and where.

use project::lists;
use shell::{Args, Command, Word};

use crate::ledger::Entry;
use crate::outside::{CHANGES, changed, system_of};

const METHODS: &str = "GET HEAD POST PUT PATCH DELETE";
const BODY: &str = "d data data-raw data-binary data-urlencode json F form post-data";
const CURL_VALUES: &str = "d data data-raw data-binary data-urlencode json F form H header o output u user e w \
    write-out T upload-file X request m max-time connect-timeout retry A b c D x";

pub struct Request {
    method: String,
    address: String,
    host: String,
}

impl Request {
    pub fn of(command: &Command) -> Option<Self> {
        let program = command.program();
        let args = match (program, command.arguments()) {
            ("curl", words) => Args::parse(words, CURL_VALUES),
            ("wget", words) => Args::parse(words, "O header method post-data body-data"),
            ("http" | "https" | "xh", words) => Args::parse(words, "a auth"),
            ("gh" | "glab", [api, words @ ..]) if api == "api" => {
                Args::parse(words, "X method H f F q jq input")
            }
            _ => return None,
        };
        // HTTPie takes the method as an operand. An address may lack its scheme, or start with a variable.
        let (methods, others): (Vec<_>, Vec<_>) =
            args.operands.iter().map(Word::text).partition(|word| lists(METHODS, word));
        let address = others.iter().find(|word| word.contains("://")).or(others.first())?;
        let is_forge = matches!(program, "gh" | "glab");
        let method = match args.value("X request method").map(Word::text).or(methods.first().copied()) {
            Some(method) => method,
            None if args.has("T upload-file") && program == "curl" => "PUT",
            None if (args.has(BODY) && !args.has("G get")) || (is_forge && args.has("f")) => "POST",
            None => "GET",
        };
        let host = if is_forge { system_of(program) } else { host_of(address) };
        Some(Self { method: method.to_ascii_uppercase(), address: (*address).into(), host: host.into() })
    }

    pub fn is_local(&self) -> bool {
        let with_port = self.host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']'));
        let name = with_port.map_or(&*self.host, |(name, _)| name);
        lists("localhost 127.0.0.1 0.0.0.0 [::1]", name) || name.ends_with(".localhost")
    }

    pub fn entry(&self) -> Option<Entry> {
        let system = if self.host == "api.github.com" { system_of("gh") } else { &self.host };
        match self.method.as_str() {
            "GET" | "HEAD" => Some(Entry::ReadOutside(system.into())),
            // Rewording a pull request or a comment on it is part of creating it.
            "PATCH" if self.address.contains("/pulls/") && system == system_of("gh") => None,
            // Many services switch a thing with a POST to `.../deactivate`.
            "POST" => {
                let verb = self.address.split('?').next()?.rsplit('/').next()?;
                lists(CHANGES, verb).then(|| changed(system, verb))
            }
            "PUT" | "PATCH" | "DELETE" => Some(changed(system, &self.method)),
            _ => None,
        }
    }
}

/// Without the credentials, which must not reach the ledger.
fn host_of(address: &str) -> &str {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    authority.rsplit('@').next().unwrap_or_default()
}
