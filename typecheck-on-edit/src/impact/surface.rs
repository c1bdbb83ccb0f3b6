//! The part of a TypeScript statement that its type can depend on: all but comments and the bodies
//! whose type is written out.

use oxc_ast::ast::{
    ArrowFunctionExpression, Class, ClassElement, Expression, Function, FunctionType, IdentifierReference,
    ImportExpression, MethodDefinition, MethodDefinitionKind, Program, PropertyDefinition, StaticBlock,
    StaticMemberExpression, TSExternalModuleReference, TSImportType, TSQualifiedName, TSTypeName,
    VariableDeclarator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

use super::link::Name;
use super::outline::{SOME, Symbol};

/// How far a mention is from mattering to other files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Surface,
    /// In the value of a variable with a written type. It narrows that type, but in this file alone.
    Initializer,
    Body,
}

pub struct Mention {
    pub symbol: Symbol,
    pub depth: Depth,
    pub is_in_function: bool,
}

pub struct Surface<'p> {
    program: &'p Program<'p>,
    span: Span,
    hidden: Vec<(Span, Depth)>,
    pub mentions: Vec<Mention>,
    /// The specifiers in `import(..)` and `require(..)`. Each is also a mention, under that name.
    pub modules: Vec<String>,
    depth: Depth,
    functions: usize,
    /// The class has a property whose type comes from what its constructor assigns.
    infers_properties: bool,
}

impl<'p> Surface<'p> {
    pub fn of(program: &'p Program<'p>, statement: &oxc_ast::ast::Statement<'p>) -> Self {
        let mut surface = Self {
            program,
            span: statement.span(),
            hidden: Vec::new(),
            mentions: Vec::new(),
            modules: Vec::new(),
            depth: Depth::Surface,
            functions: 0,
            infers_properties: false,
        };
        surface.visit_statement(statement);
        let first = program.comments.partition_point(|comment| comment.span.start < surface.span.start);
        let comments =
            program.comments[first..].iter().take_while(|comment| comment.span.end <= surface.span.end);
        surface.hidden.extend(comments.map(|comment| (comment.span, Depth::Body)));
        surface.hidden.sort_unstable_by_key(|(span, _)| span.start);
        surface
    }

    pub fn digest(&self, depth: Depth) -> u64 {
        let hidden = self.hidden.iter().filter(|(_, hidden_at)| *hidden_at > depth).map(|(span, _)| *span);
        let (mut text, mut from) = (String::new(), self.span.start);
        for span in hidden.chain([Span::empty(self.span.end)]) {
            if span.start > from {
                text += Span::new(from, span.start).source_text(self.program.source_text).trim();
            }
            from = from.max(span.end);
        }
        project::digest(text.as_bytes())
    }

    pub fn needs(&self, depth: Depth) -> Box<[Symbol]> {
        let within = self.mentions.iter().filter(|mention| mention.depth <= depth);
        let mut needs: Vec<_> = within.map(|mention| mention.symbol).collect();
        needs.sort_unstable();
        needs.dedup();
        needs.into()
    }

    fn mention(&mut self, name: &str, member: Name) {
        let symbol = Symbol(Name::of(name), member);
        self.mentions.push(Mention { symbol, depth: self.depth, is_in_function: self.functions > 0 });
    }

    fn mention_module(&mut self, specifier: &str) {
        self.modules.push(specifier.into());
        self.mention(specifier, SOME);
    }

    /// Walks a node, which counts as lying at `depth` if its span is given.
    fn hiding(&mut self, part: Option<Span>, depth: Depth, walk: impl FnOnce(&mut Self)) {
        let outer = self.depth;
        if let Some(part) = part {
            self.hidden.push((part, depth));
            self.depth = outer.max(depth);
        }
        walk(self);
        self.depth = outer;
    }

    fn function(&mut self, function: &Function<'p>, hides_body: bool) {
        self.functions += 1;
        if let Some(parameters) = &function.type_parameters {
            self.visit_ts_type_parameter_declaration(parameters);
        }
        if let Some(this) = &function.this_param {
            self.visit_ts_this_parameter(this);
        }
        self.visit_formal_parameters(&function.params);
        if let Some(returned) = &function.return_type {
            self.visit_ts_type_annotation(returned);
        }
        if let Some(body) = &function.body {
            self.hiding(hides_body.then_some(body.span), Depth::Body, |surface| {
                surface.visit_function_body(body)
            });
        }
        self.functions -= 1;
    }

    /// True of a declaration or a method. A function expression that only throws returns `never`.
    fn returns_void(&self, function: &Function) -> bool {
        let body = function.body.as_ref().map_or("", |body| body.span.source_text(self.program.source_text));
        !body.contains("return") && !function.generator
    }
}

impl<'p> Visit<'p> for Surface<'p> {
    fn visit_identifier_reference(&mut self, identifier: &IdentifierReference<'p>) {
        self.mention(&identifier.name, SOME);
    }

    fn visit_static_member_expression(&mut self, access: &StaticMemberExpression<'p>) {
        match &access.object {
            Expression::Identifier(object) => self.mention(&object.name, Name::of(&access.property.name)),
            object => self.visit_expression(object),
        }
    }

    fn visit_ts_qualified_name(&mut self, name: &TSQualifiedName<'p>) {
        match &name.left {
            TSTypeName::IdentifierReference(left) => self.mention(&left.name, Name::of(&name.right.name)),
            left => self.visit_ts_type_name(left),
        }
    }

    fn visit_ts_import_type(&mut self, import: &TSImportType<'p>) {
        self.mention_module(&import.source.value);
        walk::walk_ts_import_type(self, import);
    }

    fn visit_ts_external_module_reference(&mut self, require: &TSExternalModuleReference<'p>) {
        self.mention_module(&require.expression.value);
    }

    fn visit_import_expression(&mut self, import: &ImportExpression<'p>) {
        match &import.source {
            Expression::StringLiteral(source) => self.mention_module(&source.value),
            Expression::TemplateLiteral(source) => {
                source.single_quasi().iter().for_each(|source| self.mention_module(source));
            }
            _ => {}
        }
        walk::walk_import_expression(self, import);
    }

    fn visit_function(&mut self, function: &Function<'p>, _: ScopeFlags) {
        let is_void = function.r#type == FunctionType::FunctionDeclaration && self.returns_void(function);
        self.function(function, function.return_type.is_some() || is_void);
    }

    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'p>) {
        self.functions += 1;
        if let Some(parameters) = &arrow.type_parameters {
            self.visit_ts_type_parameter_declaration(parameters);
        }
        self.visit_formal_parameters(&arrow.params);
        if let Some(returned) = &arrow.return_type {
            self.visit_ts_type_annotation(returned);
        }
        let body = arrow.return_type.is_some().then(|| arrow.body.span());
        self.hiding(body, Depth::Body, |surface| surface.visit_arrow_function_body(&arrow.body));
        self.functions -= 1;
    }

    fn visit_class(&mut self, class: &Class<'p>) {
        let infers = class.body.body.iter().any(|element| match element {
            ClassElement::PropertyDefinition(property) => {
                property.type_annotation.is_none() && property.value.is_none()
            }
            ClassElement::AccessorProperty(property) => {
                property.type_annotation.is_none() && property.value.is_none()
            }
            _ => false,
        });
        let outer = std::mem::replace(&mut self.infers_properties, infers);
        walk::walk_class(self, class);
        self.infers_properties = outer;
    }

    fn visit_method_definition(&mut self, method: &MethodDefinition<'p>) {
        self.visit_decorators(&method.decorators);
        self.visit_property_key(&method.key);
        let hides_body = match method.kind {
            MethodDefinitionKind::Constructor => !self.infers_properties,
            _ => method.value.return_type.is_some() || self.returns_void(&method.value),
        };
        self.function(&method.value, hides_body);
    }

    fn visit_static_block(&mut self, block: &StaticBlock<'p>) {
        let body = (!self.infers_properties).then_some(block.span);
        self.hiding(body, Depth::Body, |surface| walk::walk_static_block(surface, block));
    }

    fn visit_property_definition(&mut self, property: &PropertyDefinition<'p>) {
        let (Some(written), Some(value)) = (&property.type_annotation, &property.value) else {
            return walk::walk_property_definition(self, property);
        };
        self.visit_decorators(&property.decorators);
        self.visit_property_key(&property.key);
        self.visit_ts_type_annotation(written);
        self.hiding(Some(value.span()), Depth::Body, |surface| surface.visit_expression(value));
    }

    fn visit_variable_declarator(&mut self, variable: &VariableDeclarator<'p>) {
        match (&variable.type_annotation, &variable.init) {
            (Some(written), Some(value)) if self.functions == 0 && variable.id.is_binding_identifier() => {
                self.visit_ts_type_annotation(written);
                self.hiding(Some(value.span()), Depth::Initializer, |surface| {
                    surface.visit_expression(value)
                });
            }
            _ => walk::walk_variable_declarator(self, variable),
        }
    }
}
