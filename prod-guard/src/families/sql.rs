//! SQL and MongoDB statements that reach a database through its client.

use std::path::Path;

use shell::{Args, Word};

use super::statements::{Database, first_loss};
use super::test_data::is_test_name;
use crate::call::Call;
use crate::danger::Danger;
use crate::line::Step;
use crate::loss;

const DUMP: &str = "Take a dump first, or narrow it to the rows that should go.";

struct Client {
    programs: &'static str,
    /// Options whose value is a script.
    script: &'static str,
    database: &'static str,
    /// Its other options that take a value.
    with_value: &'static str,
}

const fn client(
    programs: &'static str,
    script: &'static str,
    database: &'static str,
    with_value: &'static str,
) -> Client {
    Client { programs, script, database, with_value }
}

const POSTGRES: &str = "h host p port U username f file v set o F P L";
const MYSQL: &str = "mysql mariadb mycli mysqlsh mysqladmin";
const FILE_CLIENTS: &str = "sqlite3 sqlite duckdb";
const CLIENTS: &[Client] = &[
    client("psql pgcli dropdb", "c command", "d dbname", POSTGRES),
    client(MYSQL, "e execute", "D database", "h host P port u user S socket"),
    client("sqlcmd", "Q q query", "d", "S U P i o"),
    client("clickhouse-client clickhouse", "q query", "d database", "h host port u user password"),
    client("cockroach cqlsh", "e execute", "d database k keyspace", "host url u p"),
    client("mongosh mongo", "eval", "", "host port u username p password authenticationDatabase"),
    client("snowsql", "q query", "d dbname", "a accountname u username c connection f filename"),
    client("prisma", "", "url", "schema file"),
    client("turso bq", "", "", ""),
    client("wrangler heroku", "c command", "", "a app env"),
    client(FILE_CLIENTS, "", "", ""),
];

pub fn judge(step: Step, call: &Call) -> Option<Danger> {
    let client =
        CLIENTS.iter().find(|client| call.is(client.programs)).filter(|_| !call.args.is_preview())?;
    let is_embedded = call.is(FILE_CLIENTS);
    let args = Args::parse(call.args.0, &[client.script, client.database, client.with_value].join(" "));
    let (database, operands) = client.database_among(call, &args)?;
    let is_test = database.map(Word::text).or_else(|| call.variable("PGDATABASE")).is_some_and(is_test_name);
    let loses = if call.is("dropdb mysqladmin") {
        let name = database.filter(|_| !is_test)?.text().rsplit(['/', '@']).next()?;
        format!("the database {name} and its data")
    } else {
        let given =
            args.values(client.script).chain(operands.iter().filter(|_| is_embedded || call.is("turso bq")));
        let scripts: Vec<_> = given.map(Word::to_string).chain(call.command.stdin_text()).collect();
        // Several `-c` options share one session, and so one transaction.
        let script = scripts.join("\n;\n");
        match call.is("mongosh mongo") {
            true => mongo_loss(&script).filter(|_| !is_test)?.into(),
            false => {
                first_loss(&script, Database { is_test, commits_schema_changes: client.programs == MYSQL })?
            }
        }
    };
    if is_embedded && holds_nothing(step, database) {
        return step.spared("a scratch database");
    }
    Some(Danger::new("sql", call.name, &loses, DUMP))
}

impl Client {
    /// The database, if the call names one, and the operands after it. `None` if the call reaches no database.
    fn database_among<'a>(&'a self, call: &Call, args: &'a Args) -> Option<(Option<&'a Word>, &'a [Word])> {
        Some(match (call.name, &args.operands[..]) {
            ("mysqladmin", operands) => (operands.iter().skip_while(|word| *word != "drop").nth(1), &[]),
            ("turso", [_, verb, name, rest @ ..]) if verb == "shell" => (Some(name), rest),
            ("bq", [verb, rest @ ..]) if verb == "query" => (None, rest),
            ("turso" | "bq", _) => return None,
            (_, operands) => {
                (args.value(self.database).or(operands.first()), operands.get(1..).unwrap_or_default())
            }
        })
    }
}

/// An SQLite or DuckDB database in memory, in scratch, not yet there, or given back by git.
fn holds_nothing(step: Step, file: Option<&Word>) -> bool {
    let Some(file) = file.filter(|file| *file != ":memory:") else { return true };
    let is_uri = file.text().contains(':') && !Path::new(file.text()).is_absolute();
    !is_uri && matches!(loss::of_deleting(step, &[step.command.path(file)], &|_| true), Ok(None))
}

fn mongo_loss(script: &str) -> Option<&'static str> {
    // Every other piece is a string literal.
    let code: String = script.split(['"', '\'']).step_by(2).flat_map(str::split_whitespace).collect();
    [
        (".dropDatabase(", "the database and its data"),
        (".drop(", "the collection and its documents"),
        (".deleteMany({})", "every document in the collection"),
        (".remove({})", "every document in the collection"),
    ]
    .into_iter()
    .find_map(|(call, loses)| code.contains(call).then_some(loses))
}
