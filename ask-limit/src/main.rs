fn main() -> std::process::ExitCode {
    hook::run::<ask_limit::AskLimit>()
}
