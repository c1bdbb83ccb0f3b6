fn main() -> std::process::ExitCode {
    hook::run::<drift_check::DriftCheck>()
}
