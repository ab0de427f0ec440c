//! Reads a hook: its statements, branches and labels.

use rustc_hash::FxHashSet;

use super::{
    Hook, ScriptAction, ScriptStatement,
    commands::{command, end_of_statement},
    cursor::{Cursor, ParseResult, REPEATED, SYNTAX, ScriptToken},
    expressions::{condition, expression, update},
};

#[rustfmt::skip]
const HOOKS: [&str; 21] = [
    "on_enter", "on_exit", "on_tick", "on_signal",
    "on_fire", "on_swing", "on_hit", "on_reload", "on_equip", "on_unequip", "on_use", "on_collect",
    "on_patrol", "on_chase", "on_return", "on_death",
    "on_start", "on_complete", "on_progress",
    "on_cast", "on_unlock",
];

pub(super) fn hook(cursor: &mut Cursor, name: &ScriptToken) -> ParseResult<Hook> {
    let open = cursor.opening_brace()?;
    // `on_zone_enter` is `on_enter` with its event's owner spelt out.
    let lower_case = name.lower_case();
    let verb = lower_case.strip_prefix("on_").and_then(|event| event.rsplit('_').next());
    if !HOOKS.iter().any(|known| known.strip_prefix("on_") == verb) {
        let fault = name.warning("script-unknown-hook", format!("no event runs a hook called `{}`", name.text));
        cursor.report(name.line, fault.suggest(name.text, HOOKS));
    }
    let mut reader = HookReader::default();
    let mut body = reader.braced(cursor, &open);
    reader.resolve_jumps(cursor, &mut body);
    Ok(Hook { name: lower_case, line: name.line, body })
}

#[derive(Default)]
struct HookReader<'a> {
    /// How many `if`s are open.
    depth: usize,
    jumps: Vec<ScriptToken<'a>>,
    labels: FxHashSet<&'a str>,
}

impl<'a> HookReader<'a> {
    fn braced(&mut self, cursor: &mut Cursor<'a>, open: &ScriptToken) -> Vec<ScriptStatement> {
        let mut body = Vec::new();
        cursor.block(open, |cursor| self.statement(cursor, &mut body));
        body
    }

    /// A branch without braces. It stops before `else`, `endif` or the end of the block around it.
    fn unbraced(&mut self, cursor: &mut Cursor<'a>) -> Vec<ScriptStatement> {
        let mut body = Vec::new();
        while cursor.seek_token() && !cursor.at_statement_end() {
            let start = cursor.position();
            if cursor.keyword("else").or_else(|| cursor.keyword("endif")).is_some() {
                cursor.rewind(start);
                break;
            }
            cursor.recovering(|cursor| self.statement(cursor, &mut body));
        }
        body
    }

    fn statement(&mut self, cursor: &mut Cursor<'a>, body: &mut Vec<ScriptStatement>) -> ParseResult<()> {
        if let Some(keyword) = cursor.keyword("if") {
            body.extend(self.branch(cursor, &keyword));
        } else {
            body.push(ScriptStatement { line: cursor.line(), action: self.simple_action(cursor)? });
        }
        Ok(())
    }

    fn simple_action(&mut self, cursor: &mut Cursor<'a>) -> ParseResult<ScriptAction> {
        if cursor.symbol("$").is_some() {
            let name = cursor.name("a variable's name")?.text.to_owned();
            let action = ScriptAction::Assign { name, update: update(cursor)?, value: expression(cursor)? };
            return end_of_statement(cursor).map(|()| action);
        }
        let word = cursor.name("a statement")?;
        if cursor.symbol(":").is_some() {
            end_of_statement(cursor)?;
            if !self.labels.insert(word.text) {
                return Err(word.error(REPEATED, format!("this hook already has a label `{}`", word.text)));
            }
            return Ok(ScriptAction::Label(word.text.to_owned()));
        }
        match word.lower_case().as_str() {
            "var" => {
                let name = cursor.name("a variable's name, without `$`")?.text.to_owned();
                cursor.expect("=")?;
                let value = expression(cursor)?;
                end_of_statement(cursor).map(|()| ScriptAction::Var { name, value })
            }
            "goto" | "jump" => {
                let label = cursor.name("a label")?;
                end_of_statement(cursor)?;
                self.jumps.push(label.clone());
                Ok(ScriptAction::Goto(label.text.to_owned()))
            }
            "else" | "endif" => Err(word.error(SYNTAX, format!("this `{}` belongs to no `if`", word.text))),
            _ if update(cursor).is_ok() => {
                Err(word.error(SYNTAX, "an assignment starts with `$`").hint(format!("did you mean `${}`?", word.text)))
            }
            _ => command(cursor, &word),
        }
    }

    /// The `if` that starts at `keyword`. If its condition is bad, its branches are checked and then dropped.
    fn branch(&mut self, cursor: &mut Cursor<'a>, keyword: &ScriptToken) -> Option<ScriptStatement> {
        self.depth += 1;
        cursor.check_nesting(self.depth, "`if` statements");
        let condition = condition(cursor).map_err(|fault| {
            cursor.report(keyword.line, fault);
            cursor.skip_to_brace();
        });
        let (then, otherwise) = match cursor.opening_brace() {
            Ok(open) => (self.braced(cursor, &open), self.braced_else(cursor)),
            Err(_) => (self.unbraced(cursor), self.unbraced_else(cursor, keyword)),
        };
        self.depth -= 1;
        Some(ScriptStatement {
            line: keyword.line,
            action: ScriptAction::If { condition: condition.ok()?, then, otherwise },
        })
    }

    fn braced_else(&mut self, cursor: &mut Cursor<'a>) -> Vec<ScriptStatement> {
        let start = cursor.position();
        if cursor.seek_token() && cursor.keyword("else").is_some() {
            if let Some(keyword) = cursor.keyword("if") {
                return self.branch(cursor, &keyword).into_iter().collect();
            }
            if let Ok(open) = cursor.opening_brace() {
                return self.braced(cursor, &open);
            }
        }
        // An `else` without a brace belongs to an `if ... endif` further out.
        cursor.rewind(start);
        Vec::new()
    }

    fn unbraced_else(&mut self, cursor: &mut Cursor<'a>, keyword: &ScriptToken) -> Vec<ScriptStatement> {
        let mut otherwise = Vec::new();
        if cursor.keyword("else").is_some() {
            // A chain of `else if` shares one `endif`, which the last link reads.
            if let Some(keyword) = cursor.keyword("if") {
                return self.branch(cursor, &keyword).into_iter().collect();
            }
            otherwise = self.unbraced(cursor);
        }
        if cursor.keyword("endif").is_none() {
            cursor.report(keyword.line, keyword.error(SYNTAX, "this `if` has neither braces nor an `endif`"));
        }
        otherwise
    }

    /// Reports and removes the jumps that lead nowhere.
    fn resolve_jumps(&self, cursor: &mut Cursor, body: &mut Vec<ScriptStatement>) {
        // Not `self.labels`, which includes those of dropped branches.
        let mut labels = Vec::new();
        ScriptStatement::walk(body, &mut |statement| {
            if let ScriptAction::Label(label) = &statement.action {
                labels.push(label.clone());
            }
        });
        labels.sort();
        let exists = |label: &str| labels.binary_search_by(|known| known.as_str().cmp(label)).is_ok();
        for jump in self.jumps.iter().filter(|jump| !exists(jump.text)) {
            if cursor.has_refused() {
                return;
            }
            let fault = jump.error("script-unknown-label", format!("this hook has no label `{}`", jump.text));
            cursor.report(jump.line, fault.suggest(jump.text, labels.iter().map(String::as_str)));
        }
        retain_jumps(body, &exists);
    }
}

fn retain_jumps(body: &mut Vec<ScriptStatement>, exists: &impl Fn(&str) -> bool) {
    body.retain_mut(|statement| match &mut statement.action {
        ScriptAction::Goto(label) => exists(label),
        ScriptAction::If { then, otherwise, .. } => {
            retain_jumps(then, exists);
            retain_jumps(otherwise, exists);
            true
        }
        _ => true,
    });
}
