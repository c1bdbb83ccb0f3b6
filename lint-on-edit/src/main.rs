fn main() -> std::process::ExitCode {
    hook::run::<lint_on_edit::LintOnEdit>()
}
