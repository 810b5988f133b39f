//! Reads an expression by recursive descent, and points at a mistake.

use std::f64::consts::{E, FRAC_PI_2, PI, TAU};

use super::expression::{Binary, Expression, Step, Unary};
use crate::{Error, FieldError, Result, limits};

const FUNCTIONS: &str = "abs, acos, asin, atan, atan2, clamp, cos, cosh, exp, floor, hypot, log, max, min, mod, pow, sin, sinh, sqrt, tan, tanh";

/// Brackets, signs and powers within each other.
const DEEPEST: usize = 100;

pub(super) fn parse(text: &str) -> Result<Expression> {
    // Text that is copied from a page has its own signs.
    let plain = |letter: char| match letter {
        '−' | '–' => '-',
        '×' | '·' | '⋅' => '*',
        _ if letter.is_whitespace() || letter.is_control() => ' ',
        _ => letter,
    };
    let mut parser = Parser { text: text.chars().map(plain).collect(), at: 0, depth: 0, steps: Vec::new() };
    if parser.text.len() > limits::EXPRESSION_LENGTH {
        let (length, limit) = (parser.text.len(), limits::EXPRESSION_LENGTH);
        return Err(Error::setting("implicit", format!("it has {length} characters, past the limit of {limit}")));
    }
    let mut value = parser.sum()?;
    if parser.takes("=") {
        let right = parser.sum()?;
        value = parser.binary(Binary::Subtract, value, right);
    }
    match parser.next() {
        None => parser.steps.truncate(value + 1),
        Some(')') => return Err(parser.mistake(parser.at, "this bracket was never opened")),
        Some(_) => return Err(parser.no_operator()),
    }
    Ok(Expression(parser.steps))
}

struct Parser {
    text: Vec<char>,
    at: usize,
    depth: usize,
    steps: Vec<Step>,
}

impl Parser {
    fn mistake(&self, column: usize, cause: impl Into<String>) -> Error {
        Error::Field(FieldError::Expression { text: self.text.iter().collect(), column, cause: cause.into() })
    }

    fn no_operator(&self) -> Error {
        match self.text[self.at] {
            letter if letter.is_alphanumeric() || letter == '(' => {
                self.mistake(self.at, "an operator is missing here; write a product with *, and a power with ^")
            }
            other => self.mistake(self.at, format!("'{other}' is not one of the operators + - * / ^")),
        }
    }

    /// The next character that is not a space.
    fn next(&mut self) -> Option<char> {
        self.run(|letter| letter == ' ');
        self.text.get(self.at).copied()
    }

    fn run(&mut self, belongs: impl Fn(char) -> bool) -> String {
        let run: String = self.text[self.at..].iter().take_while(|&&letter| belongs(letter)).collect();
        self.at += run.chars().count();
        run
    }

    fn takes(&mut self, sign: &str) -> bool {
        self.next();
        let is_next = self.text[self.at..].iter().copied().take(sign.len()).eq(sign.chars());
        self.at += if is_next { sign.len() } else { 0 };
        is_next
    }

    /// The number of a step, which is added unless it is there already.
    fn step(&mut self, step: Step) -> usize {
        self.steps.iter().position(|&known| known == step).unwrap_or_else(|| {
            self.steps.push(step);
            self.steps.len() - 1
        })
    }

    fn unary(&mut self, function: Unary, a: usize) -> usize {
        match self.steps[a] {
            Step::Constant(a) => self.step(Step::Constant(function.of(a))),
            _ => self.step(Step::Unary(function, a)),
        }
    }

    fn binary(&mut self, function: Binary, a: usize, b: usize) -> usize {
        match (self.steps[a], self.steps[b]) {
            (Step::Constant(a), Step::Constant(b)) => self.step(Step::Constant(function.of(a, b))),
            _ => self.step(Step::Binary(function, a, b)),
        }
    }

    fn subtracted_from(&mut self, constant: f64, a: usize) -> usize {
        let constant = self.step(Step::Constant(constant));
        self.binary(Binary::Subtract, constant, a)
    }

    fn quotient(&mut self, a: usize, b: usize) -> usize {
        let inverse = self.unary(Unary::Power(-1.0), b);
        self.binary(Binary::Multiply, a, inverse)
    }

    fn raised(&mut self, base: usize, exponent: usize) -> usize {
        if let Step::Constant(exponent) = self.steps[exponent] {
            return self.unary(Unary::Power(exponent), base);
        }
        let logarithm = self.unary(Unary::Log, base);
        let product = self.binary(Binary::Multiply, exponent, logarithm);
        self.unary(Unary::Exp, product)
    }

    fn sum(&mut self) -> Result<usize> {
        let mut sum = self.product()?;
        while let Some((_, function)) =
            [("+", Binary::Add), ("-", Binary::Subtract)].into_iter().find(|(sign, _)| self.takes(sign))
        {
            let term = self.product()?;
            sum = self.binary(function, sum, term);
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<usize> {
        let mut product = self.factor()?;
        while let Some(sign) = ["*", "/"].into_iter().find(|sign| self.takes(sign)) {
            let factor = self.factor()?;
            product = if sign == "*" {
                self.binary(Binary::Multiply, product, factor)
            } else {
                self.quotient(product, factor)
            };
        }
        Ok(product)
    }

    /// A power binds more tightly than a sign, and from the right.
    fn factor(&mut self) -> Result<usize> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(self.mistake(self.at, format!("the expression is nested more than {DEEPEST} deep")));
        }
        let factor = if self.takes("-") {
            self.factor().map(|factor| self.subtracted_from(0.0, factor))
        } else if self.takes("+") {
            self.factor()
        } else {
            let base = self.operand()?;
            match self.takes("^") || self.takes("**") {
                true => self.factor().map(|exponent| self.raised(base, exponent)),
                false => Ok(base),
            }
        };
        self.depth -= 1;
        factor
    }

    fn operand(&mut self) -> Result<usize> {
        let (first, start) = (self.next(), self.at);
        let step = match first {
            Some('(') => {
                return match self.arguments()?[..] {
                    [value] => Ok(value),
                    _ => Err(self.mistake(start, "only a function takes a list; a decimal is written with a point")),
                };
            }
            Some('0'..='9' | '.') => {
                let rest: String = self.text[start..].iter().collect();
                let (number, length) =
                    fast_float2::parse_partial(&rest).map_err(|_| self.mistake(start, "this is not a number"))?;
                self.at += length;
                Step::Constant(number)
            }
            Some(letter) if letter.is_alphabetic() => {
                let name = self.run(|letter| letter.is_alphabetic() || letter.is_ascii_digit()).to_lowercase();
                match &*name {
                    "x" => Step::Axis(0),
                    "y" => Step::Axis(1),
                    "z" => Step::Axis(2),
                    "pi" | "π" => Step::Constant(PI),
                    "tau" => Step::Constant(TAU),
                    "e" => Step::Constant(E),
                    _ if self.next() == Some('(') => return self.call(&name, start),
                    _ if is_function(&name) => return Err(self.mistake(self.at, format!("{name} needs brackets"))),
                    _ => return Err(self.mistake(start, format!("'{name}' is not x, y, z, pi, tau or e"))),
                }
            }
            _ => return Err(self.mistake(start, "a number, a name or a bracket is missing here")),
        };
        Ok(self.step(step))
    }

    /// From an opening bracket to its closing one.
    fn arguments(&mut self) -> Result<Vec<usize>> {
        let (opening, mut arguments) = (self.at, Vec::new());
        while self.takes(if arguments.is_empty() { "(" } else { "," }) {
            arguments.push(self.sum()?);
        }
        match self.takes(")") {
            true => Ok(arguments),
            false if self.next().is_none() => Err(self.mistake(opening, "this bracket is never closed")),
            false => Err(self.no_operator()),
        }
    }

    fn call(&mut self, name: &str, start: usize) -> Result<usize> {
        let name = if name == "ln" { "log" } else { name };
        if !is_function(name) {
            return Err(self.mistake(start, format!("'{name}' is not a function; choose from {FUNCTIONS}")));
        }
        let arguments = self.arguments()?;
        let simple = [
            ("sqrt", Unary::Power(0.5)),
            ("exp", Unary::Exp),
            ("log", Unary::Log),
            ("sin", Unary::Sin),
            ("cos", Unary::Cos),
            ("tan", Unary::Tan),
            ("asin", Unary::Asin),
            ("atan", Unary::Atan),
            ("sinh", Unary::Sinh),
            ("cosh", Unary::Cosh),
            ("tanh", Unary::Tanh),
            ("floor", Unary::Floor),
        ];
        if let (Some(&(_, function)), &[a]) = (simple.iter().find(|known| known.0 == name), &arguments[..]) {
            return Ok(self.unary(function, a));
        }
        Ok(match (name, &arguments[..]) {
            ("abs", &[a]) => {
                let negated = self.subtracted_from(0.0, a);
                self.binary(Binary::Max, a, negated)
            }
            ("acos", &[a]) => {
                let angle = self.unary(Unary::Asin, a);
                self.subtracted_from(FRAC_PI_2, angle)
            }
            ("atan2", &[y, x]) => self.binary(Binary::Atan2, y, x),
            ("pow", &[base, exponent]) => self.raised(base, exponent),
            ("mod", &[a, b]) => {
                let quotient = self.quotient(a, b);
                let whole = self.unary(Unary::Floor, quotient);
                let multiple = self.binary(Binary::Multiply, whole, b);
                self.binary(Binary::Subtract, a, multiple)
            }
            ("clamp", &[a, least, most]) => {
                let raised = self.binary(Binary::Max, a, least);
                self.binary(Binary::Min, raised, most)
            }
            ("min", [_, _, ..]) => self.fold(Binary::Min, &arguments),
            ("max", [_, _, ..]) => self.fold(Binary::Max, &arguments),
            ("hypot", [_, _, ..]) => {
                let squares: Vec<_> = arguments.iter().map(|&a| self.unary(Unary::Power(2.0), a)).collect();
                let sum = self.fold(Binary::Add, &squares);
                self.unary(Unary::Power(0.5), sum)
            }
            _ => {
                let wanted = match name {
                    "min" | "max" | "hypot" => "two or more arguments",
                    "atan2" | "pow" | "mod" => "two arguments",
                    "clamp" => "three arguments",
                    _ => "one argument",
                };
                return Err(self.mistake(start, format!("{name} takes {wanted}, and has {}", arguments.len())));
            }
        })
    }

    fn fold(&mut self, function: Binary, operands: &[usize]) -> usize {
        operands[1..].iter().fold(operands[0], |a, &b| self.binary(function, a, b))
    }
}

fn is_function(name: &str) -> bool {
    FUNCTIONS.split(", ").any(|function| function == name)
}
