//! Cloud storage, hosted databases and repositories.

use super::rule::{Rule, first_match, rule};
use crate::call::Call;
use crate::danger::Danger;

const OBJECTS: &str = "the stored objects";
const DATABASE: &str = "the database and its data";
const EVERYTHING: &str = "every resource in it, with its data";
const REPOSITORY: &str = "the repository and all that it holds";
const BACK_UP: &str = "Take a backup first.";
const LIST: &str = "List what is there first, and delete by name.";
const RECURSIVE: &str = "-r -R --recursive";

const RULES: &[Rule] = &[
    rule(
        "aws s3 rb",
        "the bucket and every object in it",
        "Without --force it removes only an empty bucket.",
    )
    .with("--force"),
    rule("aws s3 rm", OBJECTS, "Preview it with --dryrun.").with("--recursive"),
    rule("aws s3 sync", "every object that the source lacks", "Preview it with --dryrun.").with("--delete"),
    rule("aws rds delete-db-instance|delete-db-cluster", DATABASE, "Pass --final-db-snapshot-identifier.")
        .unless("--final-db-snapshot-identifier"),
    rule("aws dynamodb delete-table", "the table and its items", "Run `aws dynamodb create-backup` first."),
    rule(
        "aws ec2 terminate-instances",
        "the instances and their root disks",
        "`aws ec2 stop-instances` keeps them.",
    ),
    rule("aws ec2 delete-volume", "the data on the volume", "Run `aws ec2 create-snapshot` first."),
    rule("aws cloudformation delete-stack", EVERYTHING, LIST),
    rule("aws eks delete-cluster", EVERYTHING, LIST),
    rule("eksctl delete cluster", EVERYTHING, LIST),
    rule("aws ecr delete-repository", REPOSITORY, "Without --force it removes only an empty one.")
        .with("--force"),
    rule("aws codecommit delete-repository", REPOSITORY, BACK_UP),
    rule("gsutil rm", OBJECTS, LIST).with(RECURSIVE),
    rule("gsutil rsync", "every object that the source lacks", "Preview it with -n.").with("-d").unless("-n"),
    rule("gcloud storage rm", OBJECTS, LIST).with(RECURSIVE),
    rule("gcloud storage rsync", "every object that the source lacks", "Preview it with --dry-run.")
        .with("--delete-unmatched-destination-objects"),
    rule("bq rm", "the dataset or table, with its rows", BACK_UP),
    rule("gcloud sql|spanner instances|databases delete", DATABASE, BACK_UP),
    rule("gcloud compute instances|disks delete", "the data on the disks", "Take a snapshot first."),
    rule("gcloud container clusters delete", EVERYTHING, LIST),
    rule("gcloud projects delete", EVERYTHING, LIST),
    rule("az group delete", EVERYTHING, LIST),
    rule("az storage account|container|share delete", OBJECTS, LIST),
    rule("az storage blob|file delete-batch", OBJECTS, "Preview it with --dryrun."),
    rule("az sql db|server delete", DATABASE, BACK_UP),
    rule("az postgres|mysql server|flexible-server delete", DATABASE, BACK_UP),
    rule("doctl databases delete|rm", DATABASE, BACK_UP),
    rule("supabase|neonctl projects delete", DATABASE, BACK_UP),
    rule("rclone purge|delete", OBJECTS, "Preview it with --dry-run.").unless("-n"),
    rule("rclone sync", "every file that the source lacks", "`rclone copy` deletes nothing.")
        .unless("-n --backup-dir"),
    rule("heroku apps:destroy|destroy|addons:destroy", EVERYTHING, BACK_UP),
    rule("fly|flyctl apps|volumes|volume destroy|delete", "the data on its volumes", BACK_UP),
    rule("gh|glab repo delete", REPOSITORY, "`repo archive` can be undone."),
];

pub fn judge(call: &Call) -> Option<Danger> {
    first_match("cloud", RULES, call)
}
