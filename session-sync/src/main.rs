fn main() -> std::process::ExitCode {
    hook::run::<session_sync::SessionSync>()
}
