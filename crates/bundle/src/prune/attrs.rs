//! Attributes in live code: the derives and macros that they name, and what `cfg` turns off.

use super::Pruner;
use super::scan::{Reading, Spot};
use crate::program::Patch;
use crate::resolve::Callee;
use crate::std_names;
use crate::syntax::Tokens;
use crate::syntax::attr::{Attr, Meta};
use crate::syntax::extent::end_of_attributed;
use crate::syntax::path::Path;
use crate::syntax::token::arguments;

impl<'a> Pruner<'_, 'a> {
    pub(super) fn scan_attributes(&mut self, attrs: &[Meta<'a>], spot: Spot) {
        for meta in attrs {
            match meta.name() {
                "derive" => {
                    arguments(meta.list()).for_each(|path| self.scan_attribute_path(path, spot))
                }
                name if std_names::is_macro(name) => {}
                _ => {
                    self.scan_attribute_path(meta.tokens, spot);
                    self.scan(meta.list(), spot.at_least(Reading::Loose));
                }
            }
        }
    }

    fn scan_attribute_path(&mut self, tokens: Tokens<'a>, spot: Spot) {
        let Some(path) = Path::parse(tokens) else {
            return;
        };
        let resolved = self.program.resolve_macro(&path, spot.site);
        match resolved.callee {
            Callee::Procedural(source) => self.refuse_procedural(path.last().span(), source),
            Callee::Outside(_) => self.follow_macro_path(&path, tokens, &resolved, spot.site),
            // A `macro_rules!` of this name is neither a derive nor an attribute.
            Callee::Rules(_) => {}
        }
    }

    /// Reads the attributes at `start`. Returns the index after them, or after what they turn off.
    pub(super) fn scan_attributed(
        &mut self,
        tokens: Tokens<'a>,
        start: usize,
        spot: Spot,
    ) -> usize {
        let after = start
            + Attr::all(&tokens[start..])
                .map(|attr| attr.tokens.len())
                .sum::<usize>();
        if let Some(configured) = self
            .program
            .configure(&tokens[start..after], self.program.crate_at(spot.site))
        {
            self.scan_attributes(&configured.attrs, spot);
            return after;
        }
        let Some(end) = end_of_attributed(tokens, start) else {
            return after;
        };
        self.delete_if_plain(&tokens[start..end], spot);
        end
    }

    /// Within a macro, code that is turned off stays, since its text may serve other calls.
    pub(super) fn delete_if_plain(&mut self, turned_off: Tokens<'a>, spot: Spot) {
        if let (Reading::Code, 0, [first, .., last]) = (spot.reading, spot.site.depth, turned_off) {
            self.program
                .rewrites
                .patch(first.lo, Patch::Delete { end: last.hi });
        }
    }
}
