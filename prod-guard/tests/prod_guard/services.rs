//! The families that a command's words give away, each with its look-alikes.

use crate::*;

#[track_caller]
fn family(code: &str, fires: &str, silent: &str) {
    let project = Sandbox::new(BINARY).file("shop.db", "rows");
    asks(&project, code, fires);
    is_silent(&project, silent);
}

#[test]
fn sql() {
    family(
        "sql",
        r#"psql -U test shop -c 'DROP TABLE orders'
           psql "$DATABASE_URL" --command='truncate orders'
           psql shop <<SQL | tail -1⏎begin;⏎delete from orders;⏎commit;⏎SQL
           echo 'drop database shop' | mysql -u root -psecret
           mysql shop -e "update users set admin = 1"
           sqlite3 shop.db 'delete from orders'
           sqlite3 -header shop.db <<< 'drop table orders'
           docker compose exec -T db psql -U shop -c 'drop schema public cascade'
           kubectl -n live exec db-0 -- psql -c 'drop table orders'
           ssh db "sudo -u postgres dropdb shop"
           mysqladmin -u root drop shop
           mysql shop -e 'begin; truncate orders; rollback'
           psql shop -c 'drop table test_results'
           psql shop_test -c 'drop database shop'
           mongosh shop --eval 'db.orders.deleteMany({ })'
           echo 'drop table orders;' > wipe.sql && psql shop < wipe.sql
           echo 'truncate orders' | npx prisma db execute --stdin
           turso db shell shop 'drop table orders'
           bq query --use_legacy_sql=false 'drop table shop.orders'
           npx wrangler d1 execute shop --remote --command 'drop table orders'"#,
        r#"psql shop -c "select * from log where line = 'drop table orders'"
           psql shop -c 'delete from orders where id = 7'
           psql shop -c begin -c 'delete from orders' -c rollback
           psql -d shop_test -c 'truncate orders'
           psql postgres://ci@localhost/shop_test?sslmode=disable -c 'drop table orders'
           dropdb --if-exists shop_test
           psql "$TEST_DATABASE_URL" -c 'truncate orders'
           sqlite3 :memory: 'drop table orders'
           sqlite3 /tmp/probe.db 'drop table orders'
           mysqladmin status
           turso db shell shop_test 'drop table orders'
           bq query --dry_run 'drop table shop.orders'
           mongosh shop --eval 'db.log.find({line: "db.dropDatabase()"})'
           echo 'drop table orders;' > migration.sql
           grep -ri 'drop table' migrations"#,
    );
}

#[test]
fn resets() {
    family(
        "database-reset",
        "pnpm --filter api prisma migrate reset
         npx prisma@latest db push --accept-data-loss
         NODE_ENV=test bunx prisma db push --force-reset
         yarn drizzle-kit push --force
         npm run prisma -- migrate reset
         npx supabase db reset
         bundle exec rake db:drop db:create
         RAILS_ENV=production bin/rails db:schema:load
         php artisan migrate:fresh --seed
         uv run python manage.py flush --no-input
         python3 -m alembic downgrade base
         mix ecto.reset
         pg_restore --clean -d shop shop.dump
         mongorestore --drop dump/
         dotnet ef database drop -f
         heroku pg:reset DATABASE_URL -a shop",
        "npx prisma db push
         npx prisma migrate reset --help
         DATABASE_URL=postgres://localhost/shop_test npx prisma migrate reset
         npx drizzle-kit push
         bin/rails db:migrate db:rollback
         bin/rails db:reset RAILS_ENV=test
         export MIX_ENV=test; mix ecto.reset
         php artisan migrate:fresh --env=testing
         python manage.py test
         pg_restore --clean -d shop_test shop.dump
         pg_restore -C -d postgres shop.dump
         alembic downgrade -1",
    );
}

#[test]
fn redis() {
    family(
        "redis",
        "redis-cli -h cache -n 2 flushdb\necho FLUSHALL | redis-cli\ndocker exec cache valkey-cli FLUSHALL ASYNC",
        "redis-cli get flushall\nredis-cli del session:1\nredis-cli --scan",
    );
}

#[test]
fn infrastructure() {
    family(
        "infrastructure",
        "terraform -chdir=infra destroy
         tofu apply -auto-approve -destroy
         terragrunt run-all destroy
         pulumi -C infra destroy --yes
         pulumi stack rm live --force
         npx serverless remove --stage live
         npx cdk destroy",
        "terraform plan -destroy -out plan
         terraform apply -destroy=false
         terraform destroy -help
         terraform workspace select destroy
         pulumi destroy --preview-only
         pulumi up",
    );
}

#[test]
fn kubernetes() {
    family(
        "kubernetes",
        "kubectl delete namespace shop
         kubectl -n shop delete pod,pvc -l app=db
         kubectl delete pod/web persistentvolumeclaims/data
         kubectl delete -n shop deployments --all
         kubectl delete crd orders.shop.example --dry-run=none
         helm -n shop uninstall web",
        "kubectl delete pod ns
         kubectl delete pods --all
         kubectl -n ns delete deployment web
         kubectl delete pvc data --dry-run=server
         kubectl --context kind-ci delete ns shop
         kubectl auth can-i delete ns
         helm uninstall web --dry-run
         helm rollback web 3",
    );
}

#[test]
fn docker() {
    family(
        "docker-volume",
        "docker volume rm shop_db
         docker --context live system prune -af --volumes
         docker compose -f compose.yml down -v
         docker-compose down --volumes --remove-orphans
         podman volume prune",
        "docker compose down --remove-orphans
         docker compose -p shop-test down -v
         docker volume rm e2e_db
         docker system prune -af
         docker run -v data:/data alpine echo volume rm
         docker rm -f web",
    );
}

#[test]
fn cloud() {
    family(
        "cloud",
        "aws s3 rm s3://shop-invoices --recursive
         aws --region eu-west-1 s3 sync . s3://shop-site --delete
         aws rds delete-db-instance --db-instance-identifier shop --skip-final-snapshot
         gsutil -m rm -r gs://shop-invoices
         bq rm -r -f shop:orders
         gcloud --project shop sql instances delete main
         az group delete -n shop --yes
         rclone purge store:invoices
         gh repo delete shop/web --yes",
        "aws s3 rm s3://shop-invoices/one.pdf
         aws s3 rm s3://shop-invoices --recursive --dryrun
         aws s3 rb s3://shop-empty
         aws dynamodb delete-table help
         aws ec2 terminate-instances --dry-run --instance-ids i-1
         gsutil rsync -dn site gs://shop-site
         gh pr merge 7 --delete-branch
         gh issue create --title 'repo delete'",
    );
}

#[test]
fn disks() {
    family(
        "disk",
        "sudo dd if=image.iso of=/dev/sdb bs=4M
         mkfs.ext4 -L data /dev/nvme1n1p1
         cat image.iso > /dev/mmcblk0
         wipefs -a /dev/vdb
         shred -n 1 /dev/sdc
         diskutil eraseDisk APFS Data disk4
         zfs destroy -r tank/shop",
        "dd if=/dev/sda of=/tmp/boot.img count=1
         dd if=/dev/zero of=/dev/null count=1
         mkfs.ext4 /tmp/disk.img
         wipefs /dev/vdb
         zfs destroy -nv tank/shop",
    );
}

#[test]
fn a_question_names_each_danger_and_no_password() {
    Sandbox::new(BINARY)
        .before_bash("mysql -phunter2 shop -e 'drop table orders' && terraform destroy -var key=hunter2")
        .saying("the table orders")
        .saying("`terraform destroy`")
        .not_saying("hunter2");
}
