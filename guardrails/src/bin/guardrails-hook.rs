fn main() -> std::process::ExitCode {
    guardrails::dispatch::run()
}
