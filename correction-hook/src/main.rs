fn main() -> std::process::ExitCode {
    hook::run::<correction_hook::CorrectionHook>()
}
