//! The rules of style that clippy has no lint for.

use proc_macro2::Span;
use syn::parse::{ParseStream, Parser};
use syn::visit::{self, Visit};
use syn::{Block, Expr, Stmt, Token};

use super::{Offence, Rule};

pub fn check(file: &syn::File) -> Vec<Offence> {
    let mut style = Style::default();
    style.visit_file(file);
    style.offences
}

#[derive(Default)]
struct Style {
    offences: Vec<Offence>,
}

impl Style {
    fn report(&mut self, span: Span, rule: Rule) {
        self.offences.push(Offence::at(span, rule));
    }

    fn check_receiver(&mut self, receiver: &Expr) {
        if let Expr::Paren(brackets) = receiver
            && binds_tightly(&brackets.expr)
        {
            self.report(brackets.paren_token.span.join(), Rule::Brackets);
        }
    }

    /// Checks an expression whose value nothing uses.
    fn check_unused(&mut self, expression: &Expr) {
        match expression {
            Expr::MethodCall(call) if call.method == "inspect" || call.method == "inspect_err" => {
                self.report(call.method.span(), Rule::Inspect);
            }
            Expr::Assign(assign) if matches!(*assign.left, Expr::Infer(_)) => {
                self.check_unused(&assign.right);
            }
            Expr::Match(choice) => {
                for arm in &choice.arms {
                    self.check_unused(&arm.body);
                }
            }
            Expr::Block(block) => {
                if let Some(Stmt::Expr(last, None)) = block.block.stmts.last() {
                    self.check_unused(last);
                }
            }
            _ => {}
        }
    }
}

impl Visit<'_> for Style {
    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::MethodCall(call) => self.check_receiver(&call.receiver),
            Expr::Field(field) => self.check_receiver(&field.base),
            Expr::Index(index) => self.check_receiver(&index.expr),
            Expr::Try(attempt) => self.check_receiver(&attempt.expr),
            Expr::Call(call) if is_drop(&call.func) && call.args.iter().any(is_call) => {
                self.report(call.paren_token.span.open(), Rule::Drop);
            }
            _ => {}
        }
        visit::visit_expr(self, expression);
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Expr(expression, Some(_)) => self.check_unused(expression),
            Stmt::Local(local) if matches!(local.pat, syn::Pat::Wild(_)) => {
                if let Some(value) = &local.init {
                    self.check_unused(&value.expr);
                }
            }
            _ => {}
        }
        visit::visit_stmt(self, statement);
    }

    /// A macro has a syntax of its own, so only what reads as plain Rust is checked.
    fn visit_macro(&mut self, call: &syn::Macro) {
        if let Ok(statements) = call.parse_body_with(Block::parse_within) {
            for statement in &statements {
                self.visit_stmt(statement);
            }
            return;
        }
        let arguments = |input: ParseStream| {
            while !input.is_empty() {
                self.visit_expr(&input.parse()?);
                input.parse::<Token![,]>()?;
            }
            Ok(())
        };
        // The arguments before a syntax error have been checked, as the first of `matches!` is.
        let _ = arguments.parse2(call.tokens.clone());
    }
}

/// Whether an expression means the same without brackets when a `.`, `[` or `?` follows it.
fn binds_tightly(expression: &Expr) -> bool {
    match expression {
        Expr::MethodCall(call) => binds_tightly(&call.receiver),
        Expr::Field(field) => binds_tightly(&field.base),
        Expr::Call(call) => binds_tightly(&call.func),
        Expr::Index(index) => binds_tightly(&index.expr),
        Expr::Try(attempt) => binds_tightly(&attempt.expr),
        Expr::Macro(call) => !matches!(call.mac.delimiter, syn::MacroDelimiter::Brace(_)),
        Expr::Lit(literal) => !matches!(literal.lit, syn::Lit::Float(_)),
        Expr::Path(_) | Expr::Paren(_) | Expr::Tuple(_) | Expr::Array(_) | Expr::Repeat(_) => true,
        _ => false,
    }
}

fn is_drop(function: &Expr) -> bool {
    matches!(function, Expr::Path(function)
        if function.path.segments.last().is_some_and(|name| name.ident == "drop"))
}

fn is_call(expression: &Expr) -> bool {
    match expression {
        Expr::Try(attempt) => is_call(&attempt.expr),
        _ => matches!(expression, Expr::Call(_) | Expr::MethodCall(_)),
    }
}
