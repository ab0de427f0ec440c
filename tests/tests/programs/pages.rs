//! The manual, read as Markdown.

use std::{
    fs,
    path::{Path, PathBuf},
};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

pub struct Block {
    /// Of a fenced block. An indented one counts as `sh`, of which only our own programs' lines are read.
    pub language: String,
    /// What follows the language: the file that the block is to be saved as.
    pub file: Option<String>,
    pub text: String,
}

#[derive(Default)]
pub struct Page {
    pub path: PathBuf,
    pub text: String,
    pub blocks: Vec<Block>,
    pub inline_code: Vec<String>,
    pub links: Vec<String>,
    /// As GitHub makes them from headings.
    pub anchors: Vec<String>,
}

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn all() -> Vec<Page> {
    let files = ["", "docs"].into_iter().flat_map(|folder| project().join(folder).read_dir().unwrap());
    let files = files.map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == "md")).map(Page::read).collect()
}

impl Page {
    /// `path` is from the project's folder, or absolute.
    pub fn read(path: impl AsRef<Path>) -> Self {
        let path = project().join(path);
        let text = fs::read_to_string(&path).unwrap();
        let mut page = Self { path, text: text.clone(), ..Self::default() };
        let (mut gathered, mut info) = (String::new(), String::new());
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Heading { .. }) => gathered.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    gathered.clear();
                    info = if let CodeBlockKind::Fenced(info) = kind { info.into_string() } else { "sh".into() };
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Text(text) => gathered += &text,
                Event::Code(code) => {
                    gathered += &code;
                    page.inline_code.push(code.into_string());
                }
                Event::End(TagEnd::Heading(_)) => {
                    let anchor = gathered.to_lowercase().replace(' ', "-");
                    page.anchors.push(anchor.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), ""));
                }
                Event::End(TagEnd::CodeBlock) => {
                    let mut words = info.split(' ').map(str::to_owned);
                    let (language, file) = (words.next().unwrap(), words.next());
                    page.blocks.push(Block { language, file, text: gathered.clone() });
                }
                _ => {}
            }
        }
        page
    }

    pub fn name(&self) -> String {
        self.path.strip_prefix(project()).unwrap().display().to_string()
    }
}
