//! Writes a `use` with only the names that are kept.

use super::Printer;
use super::tokens::Context;
use crate::ids::NodeId;
use crate::program::Role;
use crate::sources::Pos;
use crate::syntax::Tokens;
use crate::syntax::token::any_suffix;

impl<'a> Printer<'_, 'a> {
    pub(super) fn use_declaration(&mut self, id: NodeId) {
        let node = &self.program.nodes[id];
        let tokens = node.item.after_visibility();
        let kept_end = |&import: &NodeId| match &self.program.nodes[import].role {
            Role::Import(leaf) if self.is_printed(import) => Some(leaf.end.lo),
            _ => None,
        };
        let kept: Vec<Pos> = node.children.iter().filter_map(kept_end).collect();
        let ([keyword, tree @ .., semicolon], true) = (tokens, kept.len() < node.children.len())
        else {
            return self.walk(tokens, Context::Code);
        };
        self.walk(std::slice::from_ref(keyword), Context::Code);
        self.page.space();
        self.use_tree(tree, &kept);
        self.cursor = semicolon.lo;
        self.walk(std::slice::from_ref(semicolon), Context::Code);
    }

    fn use_tree(&mut self, tree: Tokens<'a>, kept: &[Pos]) {
        self.cursor = tree[0].lo;
        let Some((list, prefix)) = tree.split_last().filter(|(last, _)| last.is("{")) else {
            return self.walk(tree, Context::Code);
        };
        self.walk(prefix, Context::Code);
        let has_kept_name =
            |branch: &Tokens<'a>| any_suffix(branch, &mut |rest| kept.contains(&rest[0].lo));
        let branches: Vec<_> = list
            .inner
            .split(|token| token.is(","))
            .filter(has_kept_name)
            .collect();
        if let [only] = branches[..]
            && !only[0].is("self")
        {
            return self.use_tree(only, kept);
        }
        self.page.put("{", Some(list.lo));
        for (index, branch) in branches.into_iter().enumerate() {
            if index > 0 {
                self.page.put(",", None);
                self.page.space();
            }
            self.use_tree(branch, kept);
        }
        self.page.put("}", Some(list.hi - 1));
    }
}
