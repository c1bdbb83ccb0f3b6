fn main() -> std::process::ExitCode {
    guardrails::cli::run()
}
