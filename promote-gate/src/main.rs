fn main() -> std::process::ExitCode {
    hook::run::<promote_gate::PromoteGate>()
}
