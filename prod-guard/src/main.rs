fn main() -> std::process::ExitCode {
    hook::run::<prod_guard::ProdGuard>()
}
