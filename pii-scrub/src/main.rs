fn main() -> std::process::ExitCode {
    hook::run::<pii_scrub::PiiScrub>()
}
