fn main() -> std::process::ExitCode {
    hook::run::<edit_guard::EditGuard>()
}
