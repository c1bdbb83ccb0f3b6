fn main() -> std::process::ExitCode {
    hook::run::<review_lockout::ReviewLockout>()
}
