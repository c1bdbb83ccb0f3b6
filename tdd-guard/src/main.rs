fn main() -> std::process::ExitCode {
    hook::run::<tdd_guard::TddGuard>()
}
