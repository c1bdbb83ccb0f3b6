//! Finds the statement in a SQL script that destroys data.

use super::test_data::{is_scratch_name, is_test_name};

#[derive(Clone, Copy, Default)]
pub struct Database {
    /// In a test database, only dropping some other database counts.
    pub is_test: bool,
    /// MySQL commits at each DROP, TRUNCATE or ALTER, so no ROLLBACK undoes one.
    pub commits_schema_changes: bool,
}

/// What the first destructive statement loses, unless the script rolls it back.
pub fn first_loss(script: &str, database: Database) -> Option<String> {
    let tokens = tokens(script);
    let tokens: Vec<&str> = tokens.iter().map(String::as_str).collect();
    let mut created = Vec::new();
    let mut in_transaction = false;
    let mut uncommitted = None;
    for statement in tokens.split(|token| *token == ";") {
        match statement {
            ["begin"] | ["begin" | "start", "transaction" | "tran" | "work", ..] => in_transaction = true,
            ["rollback"] | ["rollback", "transaction" | "tran" | "work"] => {
                (in_transaction, uncommitted) = (false, None)
            }
            ["commit" | "end", ..] if uncommitted.is_some() => break,
            ["commit" | "end", ..] => in_transaction = false,
            ["create", "table", name, ..] | ["create", "temp" | "temporary", "table", name, ..] => {
                created.push(*name)
            }
            _ => {
                let precious = |name: &str| match statement {
                    ["drop", "database", ..] => !is_test_name(name),
                    _ => !database.is_test && !created.contains(&name) && !is_scratch_name(name),
                };
                uncommitted = uncommitted.or_else(|| loss(statement, &precious));
                in_transaction &= !(database.commits_schema_changes
                    && matches!(statement, ["drop" | "truncate" | "alter", ..]));
                if uncommitted.is_some() && !in_transaction {
                    break;
                }
            }
        }
    }
    uncommitted
}

fn loss(statement: &[&str], precious: &dyn Fn(&str) -> bool) -> Option<String> {
    let first_precious = |names: &[&str]| {
        let filler =
            ["if", "exists", "table", "only", "cascade", "restrict", "restart", "identity", "with", "force"];
        let mut names = names.iter().filter(|name| !filler.contains(name) && !["(", ")"].contains(name));
        names.find(|name| precious(name)).map(|name| (*name).to_owned())
    };
    match statement {
        ["drop", kind @ ("table" | "database" | "schema" | "keyspace"), names @ ..] => {
            Some(format!("the {kind} {} and its data", first_precious(names)?))
        }
        ["drop", "owned", "by", role, ..] => Some(format!("every table that {role} owns")),
        ["truncate", names @ ..] => Some(format!("every row of {}", first_precious(names)?)),
        ["delete", "from", table, rest @ ..] if precious(table) && is_unbounded(rest) => {
            Some(format!("every row of {table}"))
        }
        ["update", table, "set", column, rest @ ..] if precious(table) && is_unbounded(rest) => {
            Some(format!("the old {column} of every row of {table}"))
        }
        ["alter", "table", rest @ ..] => {
            let drop = rest.windows(2).position(|pair| pair == ["drop", "column"])?;
            Some(format!("a column of {} and its data", first_precious(&rest[..drop])?))
        }
        // A procedural block, and a plan that is measured by running the statement.
        ["do" | "begin", rest @ ..] | ["explain", "analyze", rest @ ..]
            if rest.first() != statement.first() =>
        {
            let start = rest.iter().position(|word| !["do", "begin", "explain", "analyze"].contains(word))?;
            loss(&rest[start..], precious)
        }
        _ => None,
    }
}

fn is_unbounded(clauses: &[&str]) -> bool {
    match clauses.iter().position(|word| *word == "where") {
        Some(at) => matches!(clauses[at + 1..], ["true"] | ["1"] | ["1", "1"]),
        None => !clauses.contains(&"limit"),
    }
}

/// Lower-case words, brackets and semicolons. Comments and string literals are dropped.
fn tokens(script: &str) -> Vec<String> {
    let past = |text: &'_ str, closer: &str| text.find(closer).map_or(text.len(), |at| at + closer.len());
    let is_word = |c: char| c.is_alphanumeric() || "_.$\"`[]".contains(c);
    let mut tokens: Vec<String> = Vec::new();
    let mut rest = script;
    while let Some(first) = rest.chars().next() {
        let in_block = || tokens.last().is_some_and(|word| word == "do" || word == "end");
        let length = match first {
            '-' if rest.starts_with("--") => past(rest, "\n"),
            '/' if rest.starts_with("/*") => past(rest, "*/"),
            '$' if rest.starts_with("$$") && in_block() => 2,
            '$' if rest.starts_with("$$") => 2 + past(&rest[2..], "$$"),
            '\'' => 1 + past(&rest[1..], "'"),
            // A client's own command, such as `\c shop` or `.mode csv`, ends with its line.
            '\\' | '.' if tokens.last().is_none_or(|word| word == ";") => past(rest, "\n"),
            ';' | '(' | ')' => {
                tokens.push(first.to_string());
                1
            }
            _ if is_word(first) => {
                let end = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
                let word = rest[..end].replace(['"', '`', '[', ']'], "").to_lowercase();
                // SQL Server ends a batch with GO.
                tokens.push(if word == "go" { ";".to_owned() } else { word });
                end
            }
            _ => first.len_utf8(),
        };
        rest = &rest[length..];
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_what_a_script_destroys() {
        for (script, loses) in [
            ("select 1; DROP TABLE IF EXISTS \"Orders\" CASCADE", "the table orders and its data"),
            ("drop table import_tmp, orders", "the table orders and its data"),
            ("\\c shop\ntruncate only public.orders", "every row of public.orders"),
            ("delete from orders -- where id = 3", "every row of orders"),
            ("delete from orders where 1=1", "every row of orders"),
            ("update users set role = 'where'", "the old role of every row of users"),
            ("alter table users drop column email", "a column of users and its data"),
            ("begin; delete from orders; commit; begin; rollback", "every row of orders"),
            (
                "create table if not exists orders (id int); drop table orders",
                "the table orders and its data",
            ),
            ("do $$ begin truncate orders; end $$", "every row of orders"),
            ("explain analyze delete from orders", "every row of orders"),
            ("use shop\nGO\ndrop table [dbo].[orders]", "the table dbo.orders and its data"),
        ] {
            assert_eq!(first_loss(script, Database::default()).as_deref(), Some(loses), "{script}");
        }
    }

    #[test]
    fn passes_what_only_looks_destructive() {
        for script in [
            "select * from audit where query = 'x; drop table orders'",
            "/* drop table orders; */ select truncate(1.5, 0)",
            "delete from orders where id = 3",
            "explain delete from orders",
            "begin; drop table orders; rollback;",
            "create temp table picks (id int); drop table picks",
            "drop index orders_by_day; drop view recent",
            "alter table users alter column email drop not null",
            "drop database if exists shop_test with (force)",
            "create function wipe() returns void as $$ select 1; truncate orders; $$ language sql",
        ] {
            assert_eq!(first_loss(script, Database::default()), None, "{script}");
        }
    }
}
