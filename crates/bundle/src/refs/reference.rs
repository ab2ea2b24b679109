//! The things that code can refer to.

use std::ops::Range;
use std::path::PathBuf;

use crate::defs::{Callee, Extern, Found, MacroRoute, PathStart, Site};
use crate::ids::{CrateId, NodeId};
use crate::source::{Error, Pos};
use crate::std_facts::rare::Rare;
use crate::syntax::path::Path;
use crate::syntax::{Token, Tokens};

/// One thing that the scanned code names or does. Where a name is in doubt, there is a reference
/// for every candidate.
pub enum Reference<'a> {
    /// An item, or an import or a module on the way to an item.
    Item(NodeId),
    /// A trait that is named for itself, and not for an impl of it.
    Trait(NodeId, TraitUse),
    /// An operator such as `+`, a format such as `{:x}`, or a name from outside the bundle.
    Word(&'a str),
    /// Something from which a value or a trait of this kind may come.
    Rare(Rare),
    /// `value.name(..)`.
    Method {
        name: &'a str,
        /// How many arguments it has, if that is plain to see.
        arguments: Option<usize>,
        /// The name after the dot. `None` if the call is only implied or only possible.
        token: Option<&'a Token<'a>>,
        site: Site,
    },
    /// `Owner::name`.
    Member {
        owner: Owner<'a>,
        name: &'a str,
        site: Site,
    },

    /// A path that starts with a crate's name, or at the root in edition 2015.
    AbsolutePath {
        path: Path<'a>,
        start: PathStart<'a>,
        site: Site,
    },
    /// The tokens of a path that starts with the keyword `crate`.
    CratePath(Tokens<'a>, Site),
    /// What stands in the brackets of `pub(..)`.
    Visibility(Tokens<'a>, Site),
    /// A path to a value that is, or may be, from std or from a crate that the judge provides.
    OutsidePath(Path<'a>, ScanContext),
    /// A path to a function of std, which the stream library's function at `path` replaces.
    StandIn { span: Range<Pos>, path: &'a str },

    /// The scanned item is an import, and its path starts here.
    Import(PathStart<'a>),
    /// The scanned import names a function or a type, and also this renamed macro.
    ImportOfMacroToo {
        definition: NodeId,
        can_add_old_name: bool,
    },
    /// The scanned item is an `extern crate`.
    ExternCrate(Extern<'a>),
    /// The scanned item only imports procedural macros.
    ProceduralImport,

    /// A macro call that stays in the bundle.
    Macro(MacroCall<'a>),
    /// The scanned item is a call in a function, and its items must be written in its place.
    ExpansionInFunction,
    /// A call that stands for an expression expands to code that ends in `;`. rustc accepts that
    /// only from another crate's macro, as this one is.
    TrailingSemicolon,
    /// A call takes the rule with this index.
    Rule(NodeId, usize),
    /// The macro is called in code, so no item of its templates can be removed.
    WholeTemplates(NodeId),
    /// The macro may be called in a way that could not be expanded.
    UnexpandedMacro(NodeId),
    /// Code of this crate could not be read at all, so it may use any item there.
    WholeCrate(CrateId),
    /// A use of a procedural macro from this crate that could not be expanded.
    Procedural(Range<Pos>, CrateId),
    /// A call of a macro from outside the bundle, from its path to its arguments.
    OutsideCall { name: &'a str, call: Tokens<'a> },
    /// A call of one of std's macros whose value would be different on the judge.
    Builtin {
        name: &'a str,
        call: Tokens<'a>,
        replacement: Replacement,
        site: Site,
    },
    /// An `env!` or an `option_env!` whose value on this machine is not in the bundle.
    Variable {
        name: String,
        lack: Lack,
        /// The brackets of the call.
        span: Range<Pos>,
        site: Site,
    },
    /// A file that `include_str!` or `include_bytes!` reads.
    DataFile(PathBuf),
    /// The arguments of `stringify!`.
    Stringified(Tokens<'a>, Reading),
    /// A macro has made a literal from the doc comment that ends here.
    DocText(Pos),

    /// Code that a `cfg` turns off.
    TurnedOff(Tokens<'a>, ScanContext),
    /// The tokens from the start of a closure on, if a macro made it.
    ClosureInMacro(Tokens<'a>, Site),
    /// Something that the code needs could not be read.
    Error(Error),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraitUse {
    /// `T: Trait` or `impl Trait`.
    Bound,
    /// `<T as Trait>::name`.
    Qualifier,
    /// `dyn Trait`, or any other place. Before edition 2021 an object needs no `dyn`.
    MaybeObject,
}

/// What comes before the `::` of a member.
pub enum Owner<'a> {
    SelfType,
    Named(Found<'a>),
    /// Something from outside the bundle. The member can still be from a bundled trait.
    Outside,
    /// `<..>::name`, or a type that a macro was given.
    Unknown,
}

pub struct MacroCall<'a> {
    pub path: Path<'a>,
    /// The tokens from the path on.
    pub tokens: Tokens<'a>,
    pub callee: Callee<'a>,
    pub route: MacroRoute<'a>,
    pub site: Site,
}

/// Why a bundle lacks the value of a [`Reference::Variable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lack {
    /// `env!` asks for it, but cargo does not set it.
    Unset,
    /// Others must not read it, so a placeholder stands for it.
    Private,
    /// `option_env!` asks for a variable of `[env]`, which is how code tells this machine from the judge.
    LeftToJudge,
}

/// What stands for a [`Reference::Builtin`] in the bundle.
pub enum Replacement {
    Text(String),
    /// The expression in the included file that starts here.
    File(Pos),
}

/// Where some tokens take effect, and how much is known about them.
#[derive(Clone, Copy)]
pub struct ScanContext {
    pub site: Site,
    pub reading: Reading,
}

/// How far tokens are from being plain code. Each variant is further than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    Code,
    /// Code in a tuple or in one of std's macros. Nothing can be deleted there.
    Arguments,
    /// The same, but the value goes only to stderr, as in `panic!`.
    Stderr,
    /// Tokens for a macro that cannot be expanded here. Any word may name anything.
    Loose,
}

impl ScanContext {
    pub fn new(site: Site) -> Self {
        Self {
            site,
            reading: Reading::Code,
        }
    }

    pub fn at_least(self, reading: Reading) -> Self {
        Self {
            reading: self.reading.max(reading),
            ..self
        }
    }

    pub fn at(self, site: Site) -> Self {
        Self { site, ..self }
    }

    pub fn is_loose(self) -> bool {
        self.reading == Reading::Loose
    }
}
