//! Finds the code that the solver can reach.
//!
//! The dangerous removals are those after which the bundle still compiles, because rustc finds
//! another candidate. So whatever is in doubt stays. An unpruned bundle is made in the same way,
//! with every item wanted.
//!
//! The pruner takes one kept item at a time, and passes each of its references to a rule. To add a
//! rule, say with [`Marker::keep_when`] which [`Fact`]s make an item live, and call the rule from
//! [`Pruner`].

mod defaults;
mod effects;
mod goal;
mod impls;
mod inferred;
mod inferred_std;
mod liveness;
mod macros;
mod marker;
mod members;
#[cfg(test)]
mod tests;
mod traits;
mod types;

pub use goal::{Goal, Overrides};
pub use liveness::{Body, Liveness};
use marker::{Fact, Marker, Mention};
pub use types::ImplementedTrait;

use crate::defs::{Defs, Role, Treatment};
use crate::ids::{CrateId, NodeId};
use crate::options::Pruning;
use crate::refs::{self, Part, Reference, Scans};
use crate::std_facts;
use crate::syntax::item::ItemKind;

/// Keeps `roots` and all that they lead to. It stops early if `defs` fails to load something.
pub fn prune<'a, 'r>(
    defs: &mut Defs<'a>,
    scans: &mut Scans<'a>,
    roots: &[NodeId],
    goal: impl Into<Goal<'r>>,
) -> Liveness<'a> {
    let (goal, none) = (goal.into(), Overrides::default());
    let overrides = match goal {
        Goal::Shrunk(overrides) => overrides,
        Goal::Bundle(_) | Goal::Reach => &none,
    };
    let mut pruner = Pruner {
        marker: Marker::new(defs, overrides),
        scans,
        goal,
        surveyed: 0,
        traits: Default::default(),
        members: Default::default(),
        defaults: Default::default(),
        impls: Default::default(),
        effects: Default::default(),
        macros: Default::default(),
    };
    pruner.marker.keep_all(roots.iter().copied());
    pruner.effects.link(&mut pruner.marker, CrateId::OWN);
    pruner.run();
    // These come last, so that `--why` can name the code that uses them.
    pruner.marker.keep_all(overrides.required.iter().copied());
    pruner.run();
    pruner.marker.liveness
}

struct Pruner<'p, 'a> {
    marker: Marker<'p, 'a>,
    scans: &'p mut Scans<'a>,
    goal: Goal<'p>,
    /// How many of the loaded nodes [`Self::survey`] has seen.
    surveyed: usize,
    traits: traits::Traits<'a>,
    members: members::Members<'a>,
    defaults: defaults::DefaultBodies,
    impls: impls::Impls<'a>,
    effects: effects::Effects<'a>,
    macros: macros::Macros,
}

impl Pruner<'_, '_> {
    fn run(&mut self) {
        while !self.marker.defs.has_failed() {
            self.marker.reader = None;
            self.survey();
            let Some(item) = self.marker.next_unread() else {
                return;
            };
            self.marker.reader = Some(item);
            self.marker.learn(Fact::Kept(item));
            self.visit(item);
        }
    }

    /// Sets up the rules for newly loaded items that can be live though no path names them.
    fn survey(&mut self) {
        let marker = &mut self.marker;
        loop {
            let new: Vec<NodeId> = marker.defs.node_ids(self.surveyed).collect();
            if new.is_empty() {
                return;
            }
            self.surveyed += new.len();
            self.effects
                .find_macros_with_global_effect(marker.defs, &new);
            let read = |&id: &NodeId| {
                let is_impl = marker.defs[id].is(ItemKind::Impl);
                is_impl.then(|| Box::new(self.impls.read(marker.defs, id)))
            };
            let impls = Vec::from_iter(new.iter().map(read));
            for (id, as_impl) in new.into_iter().zip(impls) {
                let as_impl = as_impl.filter(|_| matches!(marker.defs[id].role, Role::Plain));
                let is_in_code = || {
                    marker
                        .defs
                        .ancestors(id)
                        .any(|holder| marker.defs[holder].is_block())
                };
                match (self.goal, as_impl) {
                    // An earlier pruning found it in a function's body. It is kept if that body is.
                    (Goal::Shrunk(_), _) if is_in_code() => {}
                    (_, Some(new)) => self.impls.survey(marker, *new),
                    (Goal::Reach, _) => {}
                    _ => self.effects.survey(marker, id),
                }
            }
            self.macros.open_new_gates(marker);
        }
    }

    /// Applies the rules for an item that has just been kept.
    fn visit(&mut self, id: NodeId) {
        self.members.qualifiers.clear();
        let is_wanted_whole = match self.goal {
            Goal::Bundle(Pruning::Whole) => true,
            Goal::Bundle(Pruning::Pruned) | Goal::Shrunk(_) => self.marker.defs.is_solver_code(id),
            Goal::Reach => false,
        };
        if refs::default_body(self.marker.defs, id).is_none() {
            self.read_unless_never_run(id, Part::Item);
        } else {
            self.read(id, Part::Item);
            if !is_wanted_whole
                && self
                    .defaults
                    .may_drop_body(self.marker.defs, &self.effects, id)
            {
                self.marker.liveness.bodies.set(id, Body::Dropped);
            } else {
                self.read_unless_never_run(id, Part::DefaultBody);
            }
        }
        let node = &self.marker.defs[id];
        match node.item.kind {
            ItemKind::Module if node.parent.is_none() => {
                let krate = node.krate;
                self.effects.link(&mut self.marker, krate);
            }
            ItemKind::Impl => {
                self.read_inherited_bodies(id);
                impls::keep_members(&mut self.marker, &mut self.traits, id);
            }
            ItemKind::Trait => members::keep_trait_members_when_named(&mut self.marker, id),
            ItemKind::Fn | ItemKind::Value | ItemKind::Alias => {
                impls::keep_declaration_in_trait(&mut self.marker, &mut self.traits, id);
            }
            _ => {}
        }
        if is_wanted_whole {
            self.keep_children(id);
        }
    }

    /// `part` includes the body, if `id` is a function.
    fn read_unless_never_run(&mut self, id: NodeId, part: Part) {
        let code = self.marker.defs[id].item.after_keyword();
        if self.marker.overrides.never_run.contains(&id) && !self.effects.has_global_effect(code) {
            self.marker.liveness.bodies.set(id, Body::Panics);
            self.read(id, Part::Signature);
        } else {
            self.marker.liveness.bodies.set(id, Body::AsWritten);
            self.read(id, part);
        }
    }

    /// Passes each reference in the code of `id` to the rule that needs it.
    fn read(&mut self, id: NodeId, part: Part) {
        let (marker, traits) = (&mut self.marker, &mut self.traits);
        let (members, macros) = (&mut self.members, &mut self.macros);
        let scan = self.scans.of(marker.defs, id, part);
        if marker.defs.has_failed() {
            return;
        }
        let outer_reader = marker.reader.replace(id);
        for reference in &scan.references {
            match *reference {
                Reference::Item(item) => marker.keep(item),
                Reference::Word(word) => _ = marker.learn(Fact::Word(word)),
                Reference::Rare(kind) => _ = marker.learn(Fact::Rare(kind)),
                Reference::OutsideCall { name, .. } if !std_facts::is_macro(name) => {
                    impls::expect_all_rare(marker)
                }
                Reference::AbsolutePath { start, .. } | Reference::Import(start) => {
                    impls::note_crate(marker, start)
                }
                Reference::Trait(named, usage) => members.trait_named(marker, traits, named, usage),
                Reference::Method {
                    name,
                    arguments,
                    site,
                    ..
                } => members.mention(marker, traits, name, Mention::Method(arguments), site),
                Reference::Member {
                    ref owner,
                    name,
                    site,
                } => members.member_named(marker, traits, owner, name, site),
                Reference::WholeTemplates(definition) => macros.keep_templates(marker, definition),
                Reference::WholeCrate(krate) => macros.keep_crate(marker, krate),
                _ => {}
            }
        }
        marker.reader = outer_reader;
        marker.liveness.scans.push(scan);
    }

    fn read_inherited_bodies(&mut self, implementation: NodeId) {
        for owner in self.traits.implemented_by(self.marker.defs, implementation) {
            let (tree, withheld) = (&*self.marker.defs, &self.marker.overrides.withheld);
            for method in self.defaults.inherit(tree, withheld, implementation, owner) {
                if self.marker.liveness.body(method) == Body::Dropped {
                    self.read_unless_never_run(method, Part::DefaultBody);
                }
            }
        }
    }

    fn keep_children(&mut self, id: NodeId) {
        macros::keep_rows(&mut self.marker, id);
        for child in self.marker.defs[id].children.clone() {
            let module = self.marker.defs[child].module();
            let is_wanted = match module.map(|module| module.treatment) {
                Some(Treatment::Neighbour | Treatment::Bundled) => false,
                Some(Treatment::Library) => matches!(self.goal, Goal::Bundle(Pruning::Whole)),
                Some(Treatment::Solver) | None => true,
            };
            if is_wanted {
                self.marker.keep_for(child, None);
            }
        }
    }
}
