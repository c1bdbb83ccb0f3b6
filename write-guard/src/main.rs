fn main() -> std::process::ExitCode {
    hook::run::<write_guard::WriteGuard>()
}
