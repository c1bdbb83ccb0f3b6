//! The tokens that are known. Lengths count the body, after the opening, and leave room to grow.

use std::ops::RangeInclusive;

use super::Opening::{self, Common, Jwt, Label, Sure};
use super::Shape;
use crate::word::{is_base64, is_base64url};

const fn shape(
    kind: &'static str,
    opening: Opening,
    openings: &'static [&'static str],
    alphabet: fn(u8) -> bool,
    length: RangeInclusive<usize>,
) -> Shape {
    Shape { kind, openings, opening, alphabet, length }
}

fn alnum(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
}

fn capitals(byte: u8) -> bool {
    byte.is_ascii_uppercase() || byte.is_ascii_digit()
}

fn hex(byte: u8) -> bool {
    byte.is_ascii_hexdigit()
}

fn dotted(byte: u8) -> bool {
    is_base64url(byte) || byte == b'.'
}

fn url_path(byte: u8) -> bool {
    is_base64url(byte) || byte == b'/'
}

/// What RFC 6750 allows after `Bearer`.
fn bearer(byte: u8) -> bool {
    dotted(byte) || is_base64(byte) || byte == b'~'
}

/// The first shape that fits wins, so `sk-ant-` comes before `sk-`.
#[rustfmt::skip]
pub static SHAPES: &[Shape] = &[
    shape("JWT", Jwt, &["eyJ"], is_base64url, 0..=0),

    // Code hosts and package registries
    shape("GITHUB_TOKEN", Sure, &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], alnum, 30..=255),
    shape("GITHUB_TOKEN", Common, &["ghs_"], dotted, 36..=2048),
    shape("GITHUB_TOKEN", Sure, &["github_pat_"], is_base64url, 36..=255),
    shape("GITLAB_TOKEN", Sure, &["glpat-", "gldt-", "glrt-", "glptt-", "glcbt-", "gloas-", "glsoat-", "glagent-"], dotted, 20..=400),
    shape("ATLASSIAN_TOKEN", Sure, &["ATATT3", "ATCTT3"], bearer, 60..=400),
    shape("NPM_TOKEN", Common, &["npm_"], alnum, 36..=48),
    shape("PYPI_TOKEN", Sure, &["pypi-AgE"], is_base64url, 50..=1024),
    shape("RUBYGEMS_TOKEN", Sure, &["rubygems_"], hex, 48..=48),
    shape("DOCKER_TOKEN", Sure, &["dckr_pat_", "dckr_oat_"], is_base64url, 24..=64),
    shape("REGISTRY_TOKEN", Label, &["_authToken", "npmAuthToken"], bearer, 20..=2048),

    // Models
    shape("ANTHROPIC_KEY", Sure, &["sk-ant-"], is_base64url, 24..=255),
    shape("OPENAI_KEY", Sure, &["sk-proj-", "sk-svcacct-", "sk-admin-"], is_base64url, 20..=255),
    shape("OPENROUTER_KEY", Sure, &["sk-or-v1-"], alnum, 32..=128),
    shape("API_KEY", Common, &["sk-"], alnum, 32..=128),
    shape("HUGGING_FACE_TOKEN", Common, &["hf_"], alnum, 34..=40),
    shape("GROQ_KEY", Common, &["gsk_"], alnum, 48..=64),
    shape("XAI_KEY", Common, &["xai-"], alnum, 64..=128),
    shape("PERPLEXITY_KEY", Common, &["pplx-"], alnum, 40..=64),
    shape("REPLICATE_TOKEN", Common, &["r8_"], alnum, 37..=40),
    shape("LANGSMITH_KEY", Sure, &["lsv2_pt_", "lsv2_sk_"], is_base64url, 32..=64),
    shape("PINECONE_KEY", Common, &["pcsk_"], is_base64url, 48..=128),

    // Clouds
    shape("AWS_KEY", Sure, &["AKIA", "ASIA", "ABIA", "ACCA"], capitals, 16..=16),
    shape("AWS_SECRET", Label, &["secret_access_key", "SECRET_ACCESS_KEY", "SecretAccessKey", "secretAccessKey", "AWS_SECRET_KEY"], is_base64, 40..=40),
    shape("AWS_SECRET", Label, &["aws_session_token", "AWS_SESSION_TOKEN", "SessionToken"], is_base64, 100..=4096),
    shape("AWS_KEY", Sure, &["ABSKQmVkcm9ja0FQSUtleS"], is_base64, 60..=400),
    shape("GOOGLE_KEY", Sure, &["AIza"], is_base64url, 35..=36),
    shape("GOOGLE_SECRET", Sure, &["GOCSPX-"], is_base64url, 24..=40),
    shape("GOOGLE_TOKEN", Common, &["ya29."], dotted, 30..=2048),
    shape("GOOGLE_TOKEN", Common, &["1//0"], is_base64url, 60..=255),
    shape("AZURE_KEY", Label, &["AccountKey", "SharedAccessKey"], is_base64, 43..=88),
    shape("DIGITALOCEAN_TOKEN", Sure, &["dop_v1_", "doo_v1_", "dor_v1_"], hex, 64..=64),
    shape("CLOUDFLARE_TOKEN", Common, &["cfk_", "cfut_", "cfat_"], alnum, 40..=64),
    shape("VERCEL_TOKEN", Common, &["vcp_", "vci_", "vca_", "vcr_", "vck_"], alnum, 40..=80),
    shape("NETLIFY_TOKEN", Common, &["nfp_"], alnum, 36..=48),
    shape("HEROKU_KEY", Sure, &["HRKU-"], is_base64url, 36..=80),
    shape("FLY_TOKEN", Common, &["fm2_"], is_base64, 100..=4096),
    shape("SUPABASE_KEY", Common, &["sbp_", "sb_secret_"], is_base64url, 30..=64),
    shape("PLANETSCALE_TOKEN", Sure, &["pscale_tkn_", "pscale_pw_", "pscale_oauth_"], dotted, 32..=64),
    shape("DATABRICKS_TOKEN", Sure, &["dapi"], hex, 32..=32),
    shape("PULUMI_TOKEN", Sure, &["pul-"], hex, 40..=40),
    shape("TAILSCALE_KEY", Common, &["tskey-"], is_base64url, 30..=128),

    // Secret stores and keys
    shape("VAULT_TOKEN", Common, &["hvs.", "hvb."], is_base64url, 24..=400),
    shape("DOPPLER_TOKEN", Common, &["dp.pt.", "dp.st.", "dp.sa.", "dp.ct."], dotted, 40..=100),
    shape("ONEPASSWORD_TOKEN", Sure, &["ops_eyJ"], bearer, 100..=2048),
    shape("PRIVATE_KEY", Sure, &["AGE-SECRET-KEY-1"], capitals, 58..=58),
    // "-----BEGIN [RSA |EC |OPENSSH ]PRIVATE KEY" in base64, as in a kubeconfig or a Kubernetes secret.
    shape("PRIVATE_KEY", Sure, &["LS0tLS1CRUdJTiBQUklWQVRFIEtF", "LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBL", "LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtF", "LS0tLS1CRUdJTiBPUEVOU1NIIFBSSVZB"], is_base64, 64..=16384),

    // Payments, messages and other services
    shape("STRIPE_KEY", Sure, &["sk_live_", "sk_test_", "rk_live_", "rk_test_"], alnum, 20..=255),
    shape("WEBHOOK_SECRET", Common, &["whsec_"], is_base64, 24..=100),
    shape("SQUARE_TOKEN", Sure, &["sq0atp-", "sq0csp-"], is_base64url, 22..=64),
    shape("SHOPIFY_TOKEN", Sure, &["shpat_", "shpss_", "shpca_", "shppa_"], alnum, 32..=38),
    shape("SLACK_TOKEN", Sure, &["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxc-", "xoxe-", "xapp-1-"], is_base64url, 20..=255),
    shape("SLACK_WEBHOOK", Label, &["hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/"], url_path, 36..=128),
    shape("DISCORD_WEBHOOK", Label, &["discord.com/api/webhooks/", "discordapp.com/api/webhooks/"], url_path, 60..=128),
    shape("SENDGRID_KEY", Common, &["SG."], dotted, 60..=80),
    shape("BREVO_KEY", Sure, &["xkeysib-"], is_base64url, 64..=100),
    shape("NOTION_TOKEN", Common, &["ntn_"], alnum, 40..=50),
    shape("LINEAR_KEY", Sure, &["lin_api_"], alnum, 36..=48),
    shape("FIGMA_TOKEN", Common, &["figd_"], is_base64url, 36..=64),
    shape("POSTMAN_KEY", Sure, &["PMAK-"], is_base64url, 59..=59),
    shape("SENTRY_TOKEN", Sure, &["sntrys_", "sntryu_"], bearer, 60..=400),
    shape("GRAFANA_TOKEN", Common, &["glsa_", "glc_"], bearer, 40..=400),
    shape("NEW_RELIC_KEY", Sure, &["NRAK-"], capitals, 27..=27),

    // HTTP credentials
    shape("BEARER_TOKEN", Label, &["Bearer ", "bearer "], bearer, 24..=4096),
    shape("API_KEY", Label, &["x-api-key:", "X-Api-Key:", "X-API-Key:", "X-API-KEY:"], is_base64url, 24..=255),
    shape("PASSWORD", Label, &["Authorization: Basic ", "authorization: Basic "], is_base64, 12..=1024),
];
