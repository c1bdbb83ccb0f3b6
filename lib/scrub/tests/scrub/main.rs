//! Every secret here is made up, and put together at run time so that no scanner sees a whole one.

mod parameters;
mod properties;
mod rows;

use agent_guardrails_scrub as scrub;

/// `length` letters and digits that look generated.
fn noise(length: usize) -> String {
    "q7Zk2LpW9xTb4RmV6cHd8NsJ3fGy5Bw".chars().cycle().take(length).collect()
}

fn token(prefix: &str, length: usize) -> String {
    format!("{prefix}{}", noise(length))
}

fn jwt() -> String {
    format!("{}.{}.{}", token("eyJ", 24), token("eyJ", 40), noise(43))
}

fn armour(word: &str, kind: &str) -> String {
    format!("-----{word} {kind}-----")
}

/// The lines of a private key, armour included.
fn key_lines() -> Vec<String> {
    let kind = "RSA PRIVATE KEY";
    vec![armour("BEGIN", kind), token("MIIE", 60), noise(64), noise(10) + "==", armour("END", kind)]
}
