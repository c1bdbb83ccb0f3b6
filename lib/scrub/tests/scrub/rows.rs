use crate::{armour, jwt, key_lines, noise, scrub, token};

const KEY: &str = "[PRIVATE_KEY_REDACTED]";

/// Checks that `value` in the place of `{}` becomes the mask, and that the rest stays.
#[track_caller]
fn masks(frame: &str, value: &str, kind: &str) {
    assert_eq!(scrub::text(&frame.replace("{}", value)), frame.replace("{}", &format!("[{kind}_REDACTED]")));
}

#[track_caller]
fn leaves(texts: &[&str]) {
    for text in texts {
        assert_eq!(scrub::text(text), *text);
    }
}

const FRAMES: &[&str] = &[
    "{}",
    "Write to {}.",
    "7,{},pro\r\n",
    "KEY={}\n",
    "-{}\n+{}\n",
    "b'{}'",
    r#"{"log": "first\n{}\t\u003c{}\u003e"}"#,
    "\x1b[1;32m{}\x1b[0m",
    "https://shop.test/find?q=to%3A{}&page=2",
    "https://shop.test,{}",
    "http://localhost:3000?to={}",
    "请联系{}谢谢",
    "\u{feff}{}",
    "users.csv:12:{}",
];

#[test]
fn values_are_masked_wherever_they_stand() {
    for frame in FRAMES {
        masks(frame, "ann.lee@made-up.net", "EMAIL");
        masks(frame, &token("ghp_", 36), "GITHUB_TOKEN");
        masks(frame, &jwt(), "JWT");
    }
}

#[test]
fn a_chain_in_which_each_mask_uncovers_the_next_is_masked_to_its_start() {
    let text = format!("to {}ann@made-up.co ok", "172@563.octtps:340@563.comhs:".repeat(10));
    let once = scrub::text(&text);
    assert!(!once.contains('@') && once.starts_with("to ") && once.ends_with(" ok"), "{once}");
}

#[test]
fn a_mask_that_moves_a_login_away_from_its_command_needs_no_second_pass() {
    for gap in 0..300 {
        let (far, near) = ("\t".repeat(gap), "\t".repeat(42));
        let text = format!("ssh -i key.h -ikey{far} -ikey{near}y@web.ma -v oy@web.mqplo.net y@web.ma");
        let once = scrub::text(&text);
        assert_eq!(scrub::text(&once), once);
    }
}

#[test]
fn addresses_of_every_spelling_are_masked() {
    for address in [
        "a@b.co",
        "ANN@MADE-UP.COM",
        "ann+bills@mail.made-up.co.uk",
        "o'neill@made-up.ie",
        "josé@bücher-erfunden.de",
        "12345@163.com",
        "ann@made-up.bakery",
        "ann@made-up.com.py",
        "git@ann-made-up.dev",
        "ann%2Bbills%40made-up.net",
        "ren%C3%A9e%40made-up.net",
    ] {
        masks("Ann <{}>", address, "EMAIL");
        masks("{}", address, "EMAIL");
    }
    for frame in
        ["mailto:{}", "_{}_", "inbox/{}.json", "{}:hunter2", "ssh-keygen -C {}", "ssh key of {}", "{}(Ann)"]
    {
        masks(frame, "ann@made-up.net", "EMAIL");
    }
}

#[test]
fn a_sender_that_is_no_person_stays() {
    leaves(&["Co-Authored-By: Bot <noreply@made-up.net>", "From: No-Reply@made-up.net"]);
    masks("Ann <{}>", "12+ann@users.noreply.made-up.net", "EMAIL");
}

#[test]
fn logins_are_not_addresses() {
    leaves(&[
        "git@github.com:made-up/shop.git",
        "ssh -T git@github.com",
        "git+ssh://git@code.made-up.net/shop",
        "https://ann@code.made-up.net/shop",
        "deploy@made-up.net: Permission denied (publickey).",
        "org-12@github.com:made-up/shop.git",
        "scp dist.tgz deploy@web.made-up.net:/srv",
        "ssh -i key.pem -v deploy@web.made-up.net",
        "root@web.made-up.net:~# ls",
        "ann@code.made-up.net:made-up/shop",
        "https://lists.made-up.net/r/20240102030405.77-1-ann@made-up.net/",
        "Ciphers aes256-gcm@openssh.com",
    ]);
}

#[test]
fn code_is_left_alone() {
    leaves(&[
        "pkg@1.2.3 @scope/pkg@2.0.0-rc.is tool@v3.1.to pkg@latest node_modules/.pnpm/a@1.0.0_b@2.0.0",
        "@app.post('/x')\n+@pytest.fixture\n12-@click.group\n\"a\\n@app.get\"",
        "icon@2x.png logo@3x.ai banner@dark.webp notes@old.md",
        "getty@tty1.service render@bundle.js:10:4",
        "y = x@self.net.weight + hidden@weights.transpose(0, 1) + a@b.T + q@k.to(device)",
        "this@Outer.name",
        "\"%s@made-up.net\" \"$USER@made-up.net\" `${user}@made-up.net`",
        "9f2c1e7ab04d83561c2e9f7a0b3d4c5e6f708192 0b9e6c52-7d41-4f3a-9c18-5e2d7a6b4f01",
        "hf_hub_download npm_config_registry sk-fading-circle-with-a-rather-long-class-name",
        "risk-assessmentOfTheQuarterlyResults2024Final",
        "password = settings.password; Authorization: Bearer ${ACCESS_TOKEN_FROM_THE_LOGIN_STEP}",
        "Bearer authentication-scheme-as-described-above",
        "secretAccessKey: process.env.AWS_SECRET_ACCESS_KEY",
    ]);
}

#[test]
fn placeholders_are_left_alone() {
    leaves(&[&format!("ghp_{}", "x".repeat(36)), &format!("sk-ant-{}", "put-your-own-api-key-right-here")]);
}

#[test]
fn a_mask_names_the_kind_of_token() {
    for (value, kind) in [
        (token("github_pat_11AB_", 70), "GITHUB_TOKEN"),
        (token("glpat-", 20), "GITLAB_TOKEN"),
        (token("sk-ant-api03-", 95), "ANTHROPIC_KEY"),
        (token("sk-proj-a_b-", 140), "OPENAI_KEY"),
        (token("sk-", 48), "API_KEY"),
        (token("AKIA", 16).to_uppercase(), "AWS_KEY"),
        (token("AIza", 35), "GOOGLE_KEY"),
        (token("xoxb-1234567890-1234567890123-", 24), "SLACK_TOKEN"),
        (token("sk_live_", 24), "STRIPE_KEY"),
        (token("npm_", 36), "NPM_TOKEN"),
        (token("hf_", 34), "HUGGING_FACE_TOKEN"),
        (format!("{}.{}", token("SG.", 22), noise(43)), "SENDGRID_KEY"),
    ] {
        masks("It is {}.", &value, kind);
    }
}

#[test]
fn a_label_stays_and_its_value_goes() {
    masks("aws_secret_access_key = {}\n", &noise(40), "AWS_SECRET");
    masks(r#"{"SecretAccessKey": "{}"}"#, &token("a/b+", 36), "AWS_SECRET");
    masks("AccountKey={};EndpointSuffix=x", &(noise(86) + "=="), "AZURE_KEY");
    masks("Authorization: Bearer {}", &noise(40), "BEARER_TOKEN");
    masks("Authorization: Bearer {}", &jwt(), "JWT");
}

#[test]
fn only_the_password_of_a_url_goes() {
    for password in ["hunter2", "p@ss.word", "a/b#c", "%40home", "2024", "$3cR3t9"] {
        masks("postgres://shop:{}@db.made-up.net:5432/orders?x=1", password, "PASSWORD");
    }
    masks("postgres://jörg:{}@db", "hunter2", "PASSWORD");
    masks("redis://:{}@cache", "hunter2", "PASSWORD");
    masks("https://ci:{}@made-up.net/a@1.0.0", "hunter2", "PASSWORD");
    assert_eq!(
        scrub::text(&format!("smtp://ann@made-up.net:{}@mail.made-up.net", noise(9))),
        "smtp://[EMAIL_REDACTED]:[PASSWORD_REDACTED]@mail.made-up.net"
    );
}

#[test]
fn urls_without_a_password_are_left_alone() {
    leaves(&[
        "postgres://shop:${DB_PASSWORD}@db.made-up.net postgres://user:password@db.made-up.net",
        "mysql://%s:%s@db.made-up.net mysql://{user}:{pw}@db.made-up.net mysql://u:****@db.made-up.net",
        "http://localhost:5173/@vite/client https://cdn.made-up.net:443/lib@2/index",
        "file://C:/shop/node_modules/@types/a docker://alpine:3.20@sha256:0a1b",
    ]);
}

#[test]
fn a_private_key_is_masked_line_by_line_in_any_wrapping() {
    for (before, after) in [
        ("", "\n"),
        ("", "\r\n"),
        ("", "\\n"),
        ("", " "),
        ("  1204\t", "\n"),
        ("keys/id.pem:3:", "\n"),
        ("\"", "\\n\" +\n"),
    ] {
        let wrap = |line: &str| format!("{before}{line}{after}");
        let key: String = key_lines().iter().map(|line| wrap(line)).collect();
        assert_eq!(scrub::text(&format!("start\n{key}end")), format!("start\n{}end", wrap(KEY).repeat(5)));
    }
}

#[test]
fn a_key_without_its_end_is_masked_as_far_as_it_goes() {
    let text = key_lines()[..3].join("\n") + "\nnext file\n";
    assert_eq!(scrub::text(&text), format!("{KEY}\n{KEY}\n{KEY}\nnext file\n"));
}

#[test]
fn certificates_and_code_that_names_the_armour_are_left_alone() {
    leaves(&[
        &format!("{}\n{}\n{}", armour("BEGIN", "CERTIFICATE"), noise(64), armour("END", "CERTIFICATE")),
        &format!("HEAD = '{}'\nFOOT = '{}'", armour("BEGIN", "PRIVATE KEY"), armour("END", "PRIVATE KEY")),
    ]);
}

#[test]
fn masks_can_be_found_again() {
    let text = b"[EMAIL_REDACTED] [not_REDACTED] _REDACTED] x[AWS_KEY_REDACTED]";
    assert_eq!(scrub::masks(text).collect::<Vec<_>>(), [0..16, 44..62]);
}
