//! Writes the kept items as one file: the solver first, then a module for each library.
//!
//! Every token is copied from the source, unless the analysis has noted a patch for it.

mod attrs;
mod exports;
mod glue;
mod imports;
mod items;
mod licences;
mod lints;
mod macros;
mod names;
mod page;
mod tokens;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::draft::Draft;
use crate::ids::{CrateId, NodeId};
use crate::program::{Program, Treatment};
use crate::sources::Pos;
use crate::syntax::item::ItemKind;
use crate::{Diagnostic, Error, Layout};
use names::Names;
use page::Page;

struct Printer<'p, 'a> {
    program: &'p Program<'a>,
    names: Names,
    page: Page,
    /// The end of the source that has been dealt with.
    cursor: Pos,
    /// The module that is being written.
    module: NodeId,
    /// The modules with imports to add that only macros or functions hold, by their first byte.
    inner_modules: FxHashMap<Pos, Vec<NodeId>>,
    /// The licence comments that have been written.
    licences: FxHashSet<String>,
    treatment: Treatment,
    warnings: Vec<Diagnostic>,
    error: Option<Error>,
}

pub fn emit(program: &mut Program) -> Result<Draft, Error> {
    let names = Names::choose(program);
    let root = program.root_of(CrateId::OWN);
    let mut printer = Printer {
        program,
        names,
        page: Page::default(),
        cursor: 0,
        module: root,
        inner_modules: glue::inner_modules(program),
        licences: FxHashSet::default(),
        treatment: Treatment::Library,
        warnings: Vec::new(),
        error: None,
    };
    printer.bundle(root);
    let Printer {
        page,
        warnings,
        error,
        ..
    } = printer;
    program.warnings.extend(warnings);
    let mut draft = page.draft;
    draft.text.push('\n');
    error.map_or(Ok(draft), Err)
}

impl Printer<'_, '_> {
    fn bundle(&mut self, root: NodeId) {
        self.enter(root);
        self.crate_attributes();
        let items_start = self.module_head(root);
        // A macro is in scope in every module after it, so a solver's `vec!` would replace std's.
        let libraries_come_first = self.program.crates[CrateId::OWN].nodes.iter().any(|&id| {
            let node = &self.program.nodes[id];
            node.is_kept
                && node.is(ItemKind::MacroRules)
                && self
                    .program
                    .rewrites
                    .macros_in_libraries
                    .contains(node.name())
        });
        if libraries_come_first {
            self.libraries();
        }
        self.cursor = items_start;
        self.module_items(root);
        self.entry_point(root);
        self.root_glue();
        if !libraries_come_first {
            self.libraries();
        }
    }

    fn libraries(&mut self) {
        let outer = self.module;
        let mut libraries = self.program.kept_crates().split_off(1);
        libraries.sort_by_key(|&krate| self.names.module(krate).map(String::from));
        for krate in libraries {
            let Some(root) = self.program.crates[krate].root else {
                continue;
            };
            self.enter(root);
            self.page.empty_line("");
            let start = self.page.draft.text.len();
            self.notice(krate);
            self.library_attributes(krate);
            self.page.put(
                &format!("pub mod {}", self.names.module(krate).unwrap_or_default()),
                None,
            );
            self.file_module(root);
            self.page
                .draft
                .libraries
                .push((krate, start..self.page.draft.text.len()));
        }
        self.enter(outer);
    }

    fn enter(&mut self, module: NodeId) {
        self.module = module;
        self.treatment = self.program.treatment(module);
        self.page
            .draft
            .modules
            .push((self.page.draft.text.len(), module));
    }

    fn krate(&self) -> CrateId {
        self.program.nodes[self.module].krate
    }

    fn keeps_comments(&self) -> bool {
        self.treatment != Treatment::Library && self.program.request.layout == Layout::Readable
    }
}
