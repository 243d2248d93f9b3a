//! Expands a grammar into programs and pipelines.

use std::rc::Rc;

use fastrand::Rng;
use referee_passes::Flags;
use rustc_hash::FxHashMap;

use super::grammar::{Directive, Grammar, Piece, Template};
use super::literals::literal;

/// How often a statement is drawn again in search of one that builds on an earlier result.
const TRIES: usize = 12;
const MOST_REGION_DEPTH: usize = 3;
const MOST_RULE_DEPTH: usize = 48;
/// Bounds the work of a grammar whose rules multiply, in pieces and bytes.
const FUEL: usize = 4_000_000;

#[derive(Clone)]
struct Value {
    name: Rc<str>,
    /// Perhaps with a tag after `@`, which says what else is known of it.
    ty: Rc<str>,
    is_computed: bool,
    is_used: bool,
}

/// What a statement may add to, and what is put back if it is dropped.
#[derive(Clone, Default)]
struct Draft {
    visible: Vec<Value>,
    /// Parameters and constants, which are visible everywhere.
    sources: Vec<Value>,
    parameters: Vec<Rc<str>>,
    prelude: Vec<Rc<str>>,
    links: usize,
}

#[derive(Default)]
struct Statement {
    number: usize,
    variables: FxHashMap<String, String>,
    /// They become visible when the statement ends.
    results: Vec<Value>,
}

struct Generator<'a> {
    grammar: &'a Grammar,
    random: &'a mut Rng,
    draft: Draft,
    fixed: FxHashMap<String, String>,
    /// A program draws on a few alternatives of each statement rule, so that they meet one another often.
    repertoires: FxHashMap<String, Vec<usize>>,
    /// In percent.
    constant_share: u8,
    names: usize,
    region_depth: usize,
    rule_depth: usize,
    fuel: usize,
}

fn untagged(ty: &str) -> &str {
    ty.split('@').next().unwrap_or(ty)
}

/// Sums of products and quotients of whole numbers, with no parentheses.
fn calculate(text: &str) -> Option<i64> {
    let quotient = |text: &str| {
        let mut numbers = text.split('/').map(|number| number.trim().parse::<i64>().ok());
        let first = numbers.next()??;
        numbers.try_fold(first, |quotient, divisor| quotient.checked_div(divisor?))
    };
    let product = |text: &str| text.split('*').try_fold(1i64, |product, factor| product.checked_mul(quotient(factor)?));
    let terms = text.replace('-', "+-1*");
    terms.split('+').filter(|term| !term.trim().is_empty()).try_fold(0i64, |sum, term| sum.checked_add(product(term)?))
}

fn holds(condition: &str) -> Option<bool> {
    let (left, right) = condition.split_once(['<', '=', '!'])?;
    Some(match condition.as_bytes()[left.len()] {
        b'<' => calculate(left)? < calculate(right)?,
        operator => (left == right) == (operator == b'='),
    })
}

impl<'a> Generator<'a> {
    fn new(grammar: &'a Grammar, random: &'a mut Rng) -> Self {
        Generator {
            constant_share: [10, 40, 40, 95][random.usize(..4)],
            grammar,
            random,
            draft: Draft::default(),
            fixed: FxHashMap::default(),
            repertoires: FxHashMap::default(),
            names: 0,
            region_depth: 0,
            rule_depth: 0,
            fuel: FUEL,
        }
    }

    fn fresh(&mut self) -> usize {
        self.names += 1;
        self.names
    }

    fn value(&mut self, ty: &str, is_computed: bool) -> Value {
        Value { name: format!("%v{}", self.fresh()).into(), ty: ty.into(), is_computed, is_used: false }
    }

    /// `None` if a condition fails, which drops the statement.
    fn expand(&mut self, template: &'a Template, statement: &mut Statement) -> Option<String> {
        let mut out = String::new();
        for piece in template {
            match piece {
                Piece::Text(text) => out += text,
                Piece::Rule(name) => out += &self.rule(name, statement)?,
                Piece::Call(directive, arguments) => out += &self.call(*directive, arguments, statement)?,
            }
        }
        self.fuel = self.fuel.checked_sub(template.len() + out.len())?;
        Some(out)
    }

    fn rule(&mut self, name: &str, statement: &mut Statement) -> Option<String> {
        if let Some(known) = statement.variables.get(name).or(self.fixed.get(name)) {
            return Some(known.clone());
        }
        let rule = self.grammar.rules.get(name).filter(|_| self.rule_depth < MOST_RULE_DEPTH)?;
        let alternative = self.random.choice(&rule.alternatives)?;
        self.rule_depth += 1;
        let text = self.expand(alternative, statement);
        self.rule_depth -= 1;
        if rule.is_fixed {
            self.fixed.insert(name.into(), text.clone()?);
        } else if name.starts_with(|c: char| c.is_ascii_uppercase()) {
            statement.variables.insert(name.into(), text.clone()?);
        }
        text
    }

    fn call(&mut self, directive: Directive, arguments: &'a [Template], statement: &mut Statement) -> Option<String> {
        let chosen = if directive == Directive::Choice { self.random.usize(..arguments.len()) } else { 0 };
        let outer = self.draft.visible.len();
        let first = self.expand(&arguments[chosen], statement)?;
        Some(match directive {
            Directive::Choice => first,
            Directive::Scope => {
                self.draft.visible.truncate(outer);
                first
            }
            Directive::Use => self.operand(&first)?,
            Directive::Def | Directive::Arg => {
                let value = self.value(&first, true);
                let name = value.name.to_string();
                if directive == Directive::Def { &mut statement.results } else { &mut self.draft.visible }.push(value);
                name
            }
            Directive::Param => self.parameter(&first),
            Directive::Body => self.body(&first)?,
            Directive::Local => format!("%{first}{}", statement.number),
            Directive::Top => {
                self.draft.prelude.push(format!("{first}\n  ").into());
                String::new()
            }
            Directive::Literal => literal(self.random, &referee_ir::read_type(&first).ok()?)?.to_string(),
            Directive::Range => {
                let (low, high) = (calculate(&first)?, calculate(&self.expand(&arguments[1], statement)?)?);
                (low <= high).then(|| self.random.i64(low..=high))?.to_string()
            }
            Directive::Calc => calculate(&first)?.to_string(),
            Directive::Set => {
                let text = self.expand(&arguments[1], statement)?;
                statement.variables.insert(first, text);
                String::new()
            }
            Directive::If => holds(&first)?.then(String::new)?,
            Directive::Bits => referee_ir::read_type(&first).ok()?.element().bit_width()?.to_string(),
            Directive::Shaped => {
                format!("{first}{}{}", self.expand(&arguments[1], statement)?, if first.is_empty() { "" } else { ">" })
            }
        })
    }

    fn parameter(&mut self, ty: &str) -> String {
        let name = format!("%p{}", self.fresh());
        self.draft.parameters.push(format!("{name}: {ty}").into());
        name
    }

    /// A value of type `ty`: mostly a recent result, else an old or a new parameter or constant.
    fn operand(&mut self, ty: &str) -> Option<String> {
        let is_buffer = ty.starts_with("memref");
        let Draft { visible, sources, links, .. } = &mut self.draft;
        for (values, share) in [(visible, 60), (sources, if is_buffer { 75 } else { 25 })] {
            let fitting = values.iter_mut().rev().filter(|value| *value.ty == *ty || untagged(&value.ty) == ty);
            let mut fitting: Vec<_> = fitting.collect();
            let is_insistent = ty.contains('@') && fitting.iter().any(|value| value.is_computed);
            let is_taken = |value: &&mut Value| self.random.u8(..100) < if value.is_used { share } else { 85 };
            let at = fitting.iter().position(is_taken).or(is_insistent.then_some(0));
            if let Some(value) = at.map(|at| &mut fitting[at]) {
                (value.is_used, *links) = (true, *links + usize::from(value.is_computed));
                return Some(value.name.to_string());
            }
        }
        let variables = FxHashMap::from_iter([("T".into(), untagged(ty).into())]);
        let mut statement = Statement { number: self.fresh(), variables, results: Vec::new() };
        let name = match ty.split_once('@') {
            Some((_, tag)) => self.rule(tag, &mut statement)?,
            None if is_buffer || ty.contains('?') || self.random.u8(..100) >= self.constant_share => self.parameter(ty),
            None => self.rule("constant", &mut statement).unwrap_or_else(|| self.parameter(ty)),
        };
        self.draft.sources.push(Value { name: (*name).into(), ty: ty.into(), is_computed: false, is_used: true });
        Some(name)
    }

    /// One of the alternatives of the rule `name`; nothing if none can be made.
    fn statement(&mut self, name: &str) -> Option<String> {
        let (alternatives, start) = (&self.grammar.rules.get(name)?.alternatives, self.draft.clone());
        let draw = || (0..self.random.usize(2..=6)).map(|_| self.random.usize(..alternatives.len())).collect();
        let repertoire = self.repertoires.entry(name.into()).or_insert_with(draw).clone();
        let (mut best, mut template) = ((start.clone(), String::new()), &alternatives[0]);
        for attempt in 0..TRIES {
            if attempt % 4 == 0 {
                template = &alternatives[*self.random.choice(&repertoire)?];
            }
            let mut statement = Statement { number: self.fresh(), ..Statement::default() };
            let text = self.expand(template, &mut statement);
            let mut draft = std::mem::replace(&mut self.draft, start.clone());
            let Some(text) = text else { continue };
            let is_good = draft.links > start.links || start.visible.is_empty();
            draft.visible.extend(statement.results);
            best = (draft, format!("{text}\n  "));
            if is_good {
                break;
            }
        }
        self.draft = best.0;
        Some(best.1)
    }

    fn body(&mut self, name: &str) -> Option<String> {
        let count = self.random.usize(if self.region_depth == 0 { 1..=5 } else { 1..=3 });
        (self.region_depth <= MOST_REGION_DEPTH).then_some(())?;
        self.region_depth += 1;
        let text = (0..count).map(|_| self.statement(name)).collect();
        self.region_depth -= 1;
        text
    }

    fn function(&mut self) -> Option<String> {
        let body = self.body("op")?;
        let Draft { visible, parameters, prelude, .. } = &self.draft;
        let results = || visible.iter().filter(|value| !value.is_used && !value.ty.starts_with("memref"));
        let names: Vec<_> = results().map(|value| &*value.name).collect();
        let types = results().map(|value| untagged(&value.ty)).collect::<Vec<_>>().join(", ");
        let exit = if names.is_empty() { String::new() } else { format!(" {} : {types}", names.join(", ")) };
        let function = format!(
            "func.func @f({}) -> ({types}) {{\n  {}{body}return{exit}\n}}",
            parameters.join(", "),
            prelude.concat()
        );
        let variables = FxHashMap::from_iter([("F".into(), function)]);
        self.rule("program", &mut Statement { variables, ..Statement::default() })
    }
}

impl Grammar {
    /// A small program in the custom syntax of MLIR 22; `None` if the rules do not end.
    pub fn program(&self, random: &mut Rng) -> Option<String> {
        Generator::new(self, random).function()
    }

    /// Passes that apply to the programs, with options.
    pub fn pipeline(&self, random: &mut Rng) -> Option<Flags> {
        shlex::split(&Generator::new(self, random).rule("pipeline", &mut Statement::default())?).map(Flags::new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_keeps_its_value_within_a_statement() {
        let text = "op = $def(i$A) = x.y $calc($A*2-1) $A\nA = $range(3|9)";
        let program = Grammar::parse("test", text).unwrap().program(&mut Rng::with_seed(1)).unwrap();
        let numbers = |line: &str| line.split(' ').filter_map(|word| word.parse().ok()).collect::<Vec<i64>>();
        let lines: Vec<_> = program.lines().filter(|line| line.contains("x.y")).map(numbers).collect();
        assert!(!lines.is_empty() && lines.iter().all(|line| line[0] == line[1] * 2 - 1), "{program}");
    }

    #[test]
    fn rules_that_never_end_give_no_statement() {
        let grammar = Grammar::parse("test", "op = $more\nmore = x$more$more").unwrap();
        assert!(!grammar.program(&mut Rng::with_seed(1)).unwrap_or_default().contains('x'));
    }

    #[test]
    fn a_bad_grammar_is_refused_with_its_line() {
        let error = |text| Grammar::parse("g", text).unwrap_err().to_string();
        assert_eq!(error("op = a\nop = $(a|b"), "g:2: `$` needs arguments in parentheses that match");
        assert_eq!(error("\nop = $missing"), "g:2: there is no rule `missing`");
    }
}
