//! Which processors a package is built for, by the `[target]` tables that lead to it.

use cargo_metadata::cargo_platform::{Cfg, CfgExpr, Platform};

use super::{Dependency, Project};

impl Project {
    /// False if every chain of dependencies to `package` is for another `target_arch`.
    pub fn may_build_on(&self, processor: &str, package: &str) -> bool {
        let mut reached = vec![0];
        let mut next = 0;
        while let Some(&index) = reached.get(next) {
            if self.packages[index].id == package {
                return true;
            }
            for dependency in &self.packages[index].dependencies {
                if !reached.contains(&dependency.package) && dependency.may_apply_on(processor) {
                    reached.push(dependency.package);
                }
            }
            next += 1;
        }
        false
    }
}

impl Dependency {
    fn may_apply_on(&self, processor: &str) -> bool {
        match self.platform.as_deref().map(str::parse) {
            Some(Ok(Platform::Cfg(predicate))) => may_be(true, &predicate, processor),
            _ => true,
        }
    }
}

/// Whether `predicate` has the value `wanted` on some platform with this processor.
fn may_be(wanted: bool, predicate: &CfgExpr, processor: &str) -> bool {
    let part_may = |part| may_be(wanted, part, processor);
    match (predicate, wanted) {
        (CfgExpr::Not(inner), _) => may_be(!wanted, inner, processor),
        (CfgExpr::All(parts), true) | (CfgExpr::Any(parts), false) => parts.iter().all(part_may),
        (CfgExpr::All(parts) | CfgExpr::Any(parts), _) => parts.iter().any(part_may),
        (CfgExpr::Value(Cfg::KeyPair(key, value)), _) if key.as_str() == "target_arch" => {
            (value == processor) == wanted
        }
        _ => true,
    }
}
