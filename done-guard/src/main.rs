fn main() -> std::process::ExitCode {
    hook::run::<done_guard::DoneGuard>()
}
