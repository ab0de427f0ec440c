//! The message in the status bar.

use anyhow::Result;
use ozone_engine::problem::Severity;

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub severity: Severity,
    pub text: String,
}

#[derive(Debug, Default)]
pub struct StatusLine {
    pub notice: Option<Notice>,
}

impl StatusLine {
    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { severity: Severity::Info, text: text.into() });
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { severity: Severity::Warning, text: text.into() });
    }

    pub fn shows_error(&self) -> bool {
        self.notice.as_ref().is_some_and(|notice| notice.severity == Severity::Error)
    }

    /// Shows the error, if there is one.
    pub fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.notice = Some(Notice { severity: Severity::Error, text: format!("{error:#}") });
        }
    }

    pub fn clear(&mut self) {
        self.notice = None;
    }
}

/// Such as "1 part" or "3 brushes".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("sh") => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}
