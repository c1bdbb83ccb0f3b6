use fastrand::Rng;

use crate::{jwt, key_lines, noise, scrub, token};

/// Secrets, near misses and separators, thrown together.
fn jumble(rng: &mut Rng, parts: usize, line_break: &str) -> String {
    let mut pool = key_lines();
    pool.extend([key_lines().join(line_break), jwt(), token("ghp_", 36), token("sk-ant-", 40), noise(40)]);
    let words = "ann@made-up.net b@c.io pkg@1.2.3 git@github.com: postgres://u:hunter2@db https:// Bearer ssh \
        ann .com @ %40 : / . - _ , \" \\n é [EMAIL_REDACTED]";
    pool.extend(words.split(' ').chain([" ", " ", " ", line_break, line_break]).map(String::from));
    (0..parts).map(|_| pool[rng.usize(..pool.len())].as_str()).collect()
}

fn streamed(text: &[u8], mut chunk_length: impl FnMut() -> usize) -> Vec<u8> {
    let (mut stream, mut out, mut rest) = (scrub::Stream::new(&scrub::BuiltIn), Vec::new(), text);
    while !rest.is_empty() {
        let chunk;
        (chunk, rest) = rest.split_at(chunk_length().min(rest.len()));
        stream.push(chunk, &mut |piece| piece.append_to(&mut out));
    }
    stream.finish(&mut |piece| piece.append_to(&mut out));
    out
}

#[test]
fn scrubbing_twice_equals_scrubbing_once() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..20_000 {
        let parts = rng.usize(1..10);
        let text = jumble(&mut rng, parts, "\n");
        let once = scrub::text(&text);
        assert_eq!(scrub::text(&once), once, "from {text:?}");
        assert_eq!(once.matches('\n').count(), text.matches('\n').count(), "from {text:?}");
    }
}

#[test]
fn how_the_stream_is_cut_does_not_matter() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..2_000 {
        let text = jumble(&mut rng, 40, "\n");
        let longest = rng.usize(1..300);
        let out = streamed(text.as_bytes(), || rng.usize(1..=longest));
        assert_eq!(String::from_utf8_lossy(&out), scrub::text(&text), "from {text:?}");
    }
}

#[test]
fn a_line_too_long_to_hold_gives_the_same_result() {
    let mut rng = Rng::with_seed(3);
    let text = jumble(&mut rng, 80_000, "\\n");
    assert!(text.len() > 1_500_000);
    assert!(streamed(text.as_bytes(), || rng.usize(1..100_000)) == scrub::text(&text).as_bytes());
}

#[test]
fn bytes_that_are_not_text_pass_unchanged() {
    let mut rng = Rng::with_seed(4);
    let bytes: Vec<u8> = (0..200_000).map(|_| rng.u8(..)).collect();
    assert!(streamed(&bytes, || 4096) == bytes);
}

#[test]
fn a_pause_shows_progress_and_never_half_a_secret() {
    let text = format!("Bearer {} to ann@made-up.net\n{}\n", noise(40), key_lines().join("\n"));
    for cut in 0..text.len() {
        let (mut stream, mut out) = (scrub::Stream::new(&scrub::BuiltIn), Vec::new());
        let mut collect = |piece: scrub::Piece| piece.append_to(&mut out);
        stream.push(&text.as_bytes()[..cut], &mut collect);
        stream.pause(&mut collect);
        stream.push(&text.as_bytes()[cut..], &mut collect);
        stream.finish(&mut collect);
        let out = String::from_utf8_lossy(&out);
        assert!(!out.contains(&noise(4)) && !out.contains("ann") && !out.contains("MIIE"), "{out}");
    }

    let (mut stream, mut out) = (scrub::Stream::new(&scrub::BuiltIn), Vec::new());
    stream.push(b"testing ...", &mut |piece| piece.append_to(&mut out));
    stream.pause(&mut |piece| piece.append_to(&mut out));
    assert_eq!(out, b"testing ...");
}
