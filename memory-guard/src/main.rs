fn main() -> std::process::ExitCode {
    hook::run::<memory_guard::MemoryGuard>()
}
