fn main() -> std::process::ExitCode {
    hook::run::<typecheck_on_edit::TypecheckOnEdit>()
}
