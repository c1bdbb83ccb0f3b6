//! ORM and platform commands that empty a database without a word of SQL.

use super::rule::{Rule, first_match, rule};
use super::test_data::is_test_name;
use crate::call::Call;
use crate::danger::Danger;

const ROWS: &str = "every row in the database";
const CHANGED: &str = "the data in every table or column that no longer fits";
const REPLACED: &str = "whatever has been written since the dump";
const MIGRATE: &str = "Apply an incremental migration instead, or take a dump first.";

const RULES: &[Rule] = &[
    rule("prisma migrate reset", ROWS, "`prisma migrate deploy` applies migrations and keeps the data."),
    rule("prisma db push", ROWS, MIGRATE).with("--force-reset"),
    rule("prisma db push", CHANGED, MIGRATE).with("--accept-data-loss"),
    rule(
        "drizzle-kit push|push:pg|push:mysql|push:sqlite",
        CHANGED,
        "Run `drizzle-kit generate` and read the SQL.",
    )
    .with("--force"),
    rule("supabase db reset", ROWS, "`supabase migration up` applies migrations and keeps the data."),
    rule("supabase stop", ROWS, "Leave out --no-backup to keep the data.").with("--no-backup"),
    rule("typeorm schema:drop", ROWS, MIGRATE),
    rule("sequelize|sequelize-cli db:drop|db:migrate:undo:all", ROWS, MIGRATE),
    rule("knex migrate:rollback", ROWS, MIGRATE).with("--all"),
    rule(
        "artisan migrate:fresh|migrate:refresh|migrate:reset|db:wipe",
        ROWS,
        "`artisan migrate` keeps the data.",
    ),
    rule("console doctrine:database:drop|doctrine:schema:drop", ROWS, MIGRATE).with("--force -f"),
    rule("manage.py|django-admin flush|reset_db", ROWS, MIGRATE),
    rule("alembic downgrade base", ROWS, "Go back one step with `alembic downgrade -1`."),
    rule("mix ecto.drop|ecto.reset", ROWS, "`mix ecto.migrate` keeps the data."),
    rule("dotnet ef database drop", ROWS, "`dotnet ef database update` keeps the data."),
    rule("diesel|sqlx database reset|drop", ROWS, MIGRATE),
    rule("flyway clean", ROWS, MIGRATE),
    rule("liquibase drop-all|dropAll", ROWS, MIGRATE),
    rule("pg_restore", REPLACED, "Restore into a new database instead.")
        .with("--clean -c")
        .unless("-f --file -l --list"),
    rule("mongorestore", REPLACED, "Restore into a new database instead.").with("--drop"),
    rule("heroku pg:reset", ROWS, "Run `heroku pg:backups:capture` first."),
    rule("turso db destroy", ROWS, "Take a dump first."),
    rule("wrangler d1 delete", ROWS, "Run `wrangler d1 export` first."),
    rule("firebase firestore:delete", "the documents", "Export them first.")
        .with("--all-collections --recursive -r"),
];

const RAILS_TASKS: &[&str] = &[
    "db:drop",
    "db:reset",
    "db:purge",
    "db:migrate:reset",
    "db:schema:load",
    "db:truncate_all",
    "db:seed:replant",
];

/// The variable that picks each tool's database. Prisma and Drizzle ignore `NODE_ENV`.
const ENVIRONMENTS: &[(&str, &str)] = &[
    ("rails rake", "RAILS_ENV"),
    ("mix", "MIX_ENV"),
    ("artisan console", "APP_ENV"),
    ("knex sequelize sequelize-cli", "NODE_ENV"),
];

pub fn judge(call: &Call) -> Option<Danger> {
    let danger = first_match("database-reset", RULES, call).or_else(|| rails(call))?;
    (!aims_at_test_database(call)).then_some(danger)
}

/// Rails takes several tasks in any order, and each has per-database forms such as `db:drop:primary`.
fn rails(call: &Call) -> Option<Danger> {
    let resets = |task: &str| RAILS_TASKS.iter().any(|reset| task.starts_with(reset));
    if !call.is("rails rake") || call.args.is_preview() || call.args.has("-T -D -n") {
        return None;
    }
    let what = format!("{} {}", call.name, call.args.texts().find(|task| resets(task))?);
    Some(Danger::new("database-reset", &what, ROWS, "`rails db:migrate` keeps the data."))
}

fn aims_at_test_database(call: &Call) -> bool {
    let args = call.args;
    let variable = |name: &str| {
        let as_argument = args.texts().find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
        as_argument.or_else(|| call.variable(name))
    };
    let environment = || {
        let (_, name) = ENVIRONMENTS.iter().find(|(programs, _)| call.is(programs))?;
        args.values("--env").last().or_else(|| variable(name))
    };
    args.values("--db-url --url -d --db --dbname")
        .last()
        .or_else(|| variable("DATABASE_URL"))
        .or_else(environment)
        .is_some_and(is_test_name)
}
