//! Outlines a TypeScript file, one top-level statement at a time.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use oxc_allocator::Allocator;
use oxc_ast::ast::{self, ExportDefaultDeclarationKind, ImportDeclarationSpecifier, Program, Statement};
use oxc_parser::Parser;
use oxc_span::SourceType;
use project::digest;

use super::link::{self, Link, Name, Packages};
use super::outline::{
    ALL, AMBIENT, Declaration, EXISTENCE, EXPORTS, Import, Outline, SOME, STATEMENT, Symbol, Take,
};
use super::surface::{Depth, Surface};
use crate::kind;

/// A syntax tree takes about ten times its text.
const MOST_PARSED_BYTES: usize = 1 << 20;

pub fn outline(path: &Path, text: &str, packages: &mut Packages) -> Outline {
    let mut link = |specifier: &str| packages.link(path, specifier);
    // JavaScript declares types in comments and by assignment, so no part of it can be ruled out.
    let dialect = SourceType::from_path(path).ok().filter(|_| kind::is_typescript(path));
    if let Some(dialect) = dialect.filter(|_| text.len() <= MOST_PARSED_BYTES) {
        let allocator = Allocator::default();
        let parsed = Parser::new(&allocator, text, dialect).parse();
        if !parsed.panicked && parsed.diagnostics.is_empty() {
            return Builder::build(&parsed.program, kind::is_declaration(path), &mut link);
        }
    }
    let mut outline = Outline::opaque(digest(text.as_bytes()), specifiers(text).map(link));
    let is_script = !text.contains("export") && !text.contains("import");
    if kind::is_typescript(path)
        && (is_script || text.contains("declare global") || text.contains("declare module"))
    {
        outline.declarations.push(Declaration {
            symbol: AMBIENT,
            surface: 0,
            needs: [Symbol(EXPORTS, ALL)].into(),
        });
    }
    outline
}

/// The strings that follow `from`, `import` or `require`, in a file that has no syntax tree.
fn specifiers(text: &str) -> impl Iterator<Item = &str> {
    let after_keyword = |quote: &usize| {
        let before = text[..*quote].trim_end_matches(|c: char| c.is_whitespace() || c == '(');
        ["from", "import", "require"].iter().any(|keyword| before.ends_with(keyword))
    };
    memchr::memchr2_iter(b'"', b'\'', text.as_bytes())
        .filter(after_keyword)
        .filter_map(|quote| text[quote + 1..].split_once(['"', '\'']))
        .map(|(specifier, _)| specifier)
        .filter(|specifier| !specifier.is_empty() && !specifier.contains('\n'))
}

struct Builder<'b> {
    outline: Outline,
    link: &'b mut dyn FnMut(&str) -> Link,
    /// The names that stand for a whole module.
    namespaces: HashMap<Name, Link>,
    mentioned: BTreeSet<Symbol>,
    /// A file without imports and exports declares globals.
    is_script: bool,
    /// A declaration file exports what it declares, with or without the keyword.
    exports_all: bool,
}

fn local(name: &str) -> Symbol {
    Symbol(Name::of(name), ALL)
}

fn export(name: &str) -> Symbol {
    Symbol(EXPORTS, Name::of(name))
}

impl<'b> Builder<'b> {
    fn build<'p>(
        program: &'p Program<'p>,
        exports_all: bool,
        link: &'b mut dyn FnMut(&str) -> Link,
    ) -> Outline {
        let is_script = !program.body.iter().any(Statement::is_module_declaration);
        let (outline, namespaces, mentioned) = Default::default();
        let mut builder = Self { outline, link, namespaces, mentioned, is_script, exports_all };
        if is_script {
            builder.declare(Symbol(EXPORTS, ALL), "a script", []);
        }
        for comment in &program.comments {
            let text = comment.span.source_text(program.source_text);
            if text.starts_with("///") && text.contains("<reference") {
                builder.declare(AMBIENT, text, []);
            }
        }
        for statement in &program.body {
            builder.statement(program, statement);
        }
        let Self { mut outline, namespaces, mentioned, .. } = builder;
        outline.imports.extend(mentioned.into_iter().filter_map(|symbol| {
            let take = if symbol.1 == SOME { Take::Whole(symbol) } else { Take::One(symbol.1, symbol) };
            Some(Import { link: *namespaces.get(&symbol.0)?, take })
        }));
        outline.imports.shrink_to_fit();
        outline.declarations.shrink_to_fit();
        outline
    }

    fn declare<const N: usize>(&mut self, symbol: Symbol, surface: &str, needs: [Symbol; N]) {
        let surface = digest(surface.as_bytes());
        self.outline.declarations.push(Declaration { symbol, surface, needs: needs.into() });
    }

    fn import(&mut self, source: &str, take: Take) {
        self.outline.imports.push(Import { link: (self.link)(source), take });
    }

    /// `import { name as symbol }`, or the same in an export.
    fn bind(&mut self, symbol: Symbol, name: &str, source: &str, is_type: bool) {
        self.declare(symbol, &format!("{name} {source} {is_type}"), []);
        self.import(source, Take::One(Name::of(name), symbol));
    }

    fn statement<'p>(&mut self, program: &'p Program<'p>, statement: &Statement<'p>) {
        match statement {
            Statement::ImportDeclaration(import) => self.import_declaration(import),
            Statement::ExportFromDeclaration(from) => {
                self.import(&from.source.value, Take::One(EXISTENCE, STATEMENT));
                for each in &from.specifiers {
                    let is_type = from.export_kind.is_type() || each.export_kind.is_type();
                    self.bind(export(&each.exported.name()), &each.local.name(), &from.source.value, is_type);
                }
            }
            Statement::ExportAllDeclaration(all) => {
                let symbol = all.exported.as_ref().map(|name| export(&name.name()));
                self.declare(
                    symbol.unwrap_or(Symbol(EXPORTS, ALL)),
                    all.span.source_text(program.source_text),
                    [],
                );
                self.import(&all.source.value, symbol.map_or(Take::Reexport, Take::Whole));
            }
            Statement::ExportNamedDeclaration(named) => {
                for each in &named.specifiers {
                    let (name, is_type) =
                        (each.local.name(), named.export_kind.is_type() || each.export_kind.is_type());
                    let need = Symbol(Name::of(&name), SOME);
                    self.declare(export(&each.exported.name()), &format!("{name} {is_type}"), [need]);
                    self.mentioned.insert(need);
                }
            }
            _ => self.code(&Surface::of(program, statement), statement),
        }
    }

    fn import_declaration(&mut self, import: &ast::ImportDeclaration) {
        let (source, is_type) = (import.source.value.as_str(), import.import_kind.is_type());
        self.import(source, Take::One(EXISTENCE, STATEMENT));
        // A package that is imported for its effect can bring globals.
        if import.specifiers.is_none() && !source.starts_with('.') && !link::is_asset(source) {
            self.declare(AMBIENT, source, []);
        }
        for specifier in import.specifiers.iter().flatten() {
            let symbol = local(&specifier.local().name);
            match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => {
                    self.bind(symbol, &named.imported.name(), source, is_type || named.import_kind.is_type());
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {
                    self.bind(symbol, "default", source, is_type)
                }
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => {
                    self.declare(symbol, &format!("* {source} {is_type}"), []);
                    self.namespaces.insert(symbol.0, (self.link)(source));
                }
            }
        }
    }

    fn code(&mut self, surface: &Surface, statement: &Statement) {
        for module in &surface.modules {
            self.namespaces.insert(Name::of(module), (self.link)(module));
        }
        self.mentioned.extend(surface.mentions.iter().map(|mention| mention.symbol));
        let (mut locals, mut visible) = (Vec::new(), Vec::new());
        let mut depth = Depth::Initializer;
        match statement {
            Statement::ExportDefaultDeclaration(default) => {
                visible.push(export("default"));
                locals.extend(default_name(&default.declaration).map(local));
            }
            Statement::TSExportAssignment(_) => visible.push(Symbol(EXPORTS, ALL)),
            Statement::TSNamespaceExportDeclaration(_) => {
                self.declare(AMBIENT, "a global namespace", []);
            }
            Statement::TSGlobalDeclaration(_) | Statement::TSExternalModuleDeclaration(_) => {
                visible.push(AMBIENT)
            }
            Statement::ExportDeclaration(exported) => {
                let names = names(&exported.declaration);
                locals.extend(names.iter().copied().map(local));
                if let ast::Declaration::VariableDeclaration(variables) = &exported.declaration
                    && variables.declarations.iter().all(|variable| variable.type_annotation.is_some())
                {
                    depth = Depth::Surface;
                    visible.extend(names.into_iter().map(export));
                } else {
                    names.into_iter().for_each(|name| self.export_local(name));
                }
            }
            _ => match statement.as_declaration().map(names) {
                Some(names) => {
                    locals.extend(names.iter().copied().map(local));
                    visible.extend(self.is_script.then_some(AMBIENT));
                    if self.exports_all {
                        names.into_iter().for_each(|name| self.export_local(name));
                    }
                }
                // It can narrow or add a property to whatever it touches as it runs.
                None => {
                    let touched = surface.mentions.iter().filter(|mention| !mention.is_in_function);
                    locals.extend(
                        touched.map(|mention| Symbol(mention.symbol.0, ALL)).collect::<BTreeSet<_>>(),
                    );
                }
            },
        }
        if let (Statement::ExportDefaultDeclaration(_), [name]) = (statement, &locals[..]) {
            self.declare(export("default"), "", [*name]);
        }
        for (symbols, depth) in [(locals, Depth::Initializer), (visible, depth)] {
            let Some((&first, others)) = symbols.split_first() else { continue };
            let (surface, needs) = (surface.digest(depth), surface.needs(depth));
            let declared = |symbol, needs| Declaration { symbol, surface, needs };
            // The others point at the first, so that a long statement is not stored once for each name.
            self.outline.declarations.extend(others.iter().map(|&symbol| declared(symbol, [first].into())));
            self.outline.declarations.push(declared(first, needs));
        }
    }

    fn export_local(&mut self, name: &str) {
        self.declare(export(name), "", [local(name)]);
    }
}

fn names<'p>(declaration: &'p ast::Declaration) -> Vec<&'p str> {
    match declaration {
        ast::Declaration::VariableDeclaration(variables) => {
            let bound =
                variables.declarations.iter().flat_map(|variable| variable.id.get_binding_identifiers());
            bound.map(|identifier| identifier.name.as_str()).collect()
        }
        _ => declaration.id().map(|identifier| identifier.name.as_str()).into_iter().collect(),
    }
}

fn default_name<'p>(declaration: &'p ExportDefaultDeclarationKind) -> Option<&'p str> {
    let identifier = match declaration {
        ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.id.as_ref()?,
        ExportDefaultDeclarationKind::ClassDeclaration(class) => class.id.as_ref()?,
        ExportDefaultDeclarationKind::TSInterfaceDeclaration(interface) => &interface.id,
        _ => return None,
    };
    Some(identifier.name.as_str())
}
