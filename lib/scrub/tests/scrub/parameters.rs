//! Credentials that a URL or a connection string carries outside `user:password@`.

use crate::{jwt, noise, scrub};

#[test]
fn only_the_value_goes() {
    for (frame, value, kind) in [
        ("jdbc:postgresql://db/shop?user=shop&password={}&ssl=true", "hunter22".into(), "PASSWORD"),
        ("Server=db;User Id=sa;Password={};Encrypt=true", "Str0ng!Pass".into(), "PASSWORD"),
        ("\"Driver=x;UID=sa;PWD={}\"", "open@sesame".into(), "PASSWORD"),
        ("GET /v1/me?access_token={} HTTP/1.1", noise(40), "URL_TOKEN"),
        ("https://made-up.net/a.zip?sp=r&sig={}", noise(43) + "%3D", "URL_TOKEN"),
        ("https://made-up.net/?access_token={}&a=1", jwt(), "JWT"),
        ("https://{}@made-up.net/shop.git", "3f9a1c7e5b".repeat(4), "URL_TOKEN"),
        ("x-api-key: {}", noise(32), "API_KEY"),
    ] {
        let masked = frame.replace("{}", &format!("[{kind}_REDACTED]"));
        assert_eq!(scrub::text(&frame.replace("{}", &value)), masked);
    }
}

#[test]
fn code_that_fills_a_parameter_in_is_left_alone() {
    for text in [
        "f'/login?user={user}&password={password1}' + '&password=' + typed",
        "Server=db;Password=${DB_PASSWORD_2};Pwd=%s;PWD=$DB_PASS2;Password=<password>",
        "a=1;password=form.password;password=sha256(typed);b&&password==other1",
        "connect(host=host, password=password2) ?api_key=YOUR_API_KEY_GOES_HERE",
        "https://continuous-integration-service-account@made-up.net/shop.git",
        "Authorization: Bearer PUT_YOUR_OWN_API_KEY_IN_HERE",
        "https://3f9a1c7e5b2d80463f9a1c7e5b2d8046@o1.ingest.made-up.net/7",
        "x-api-key: process.env.SHOP_API_KEY_FOR_TESTS",
    ] {
        assert_eq!(scrub::text(text), text);
    }
}
