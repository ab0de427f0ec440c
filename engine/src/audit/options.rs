use super::Budgets;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AuditOptions {
    /// Works out what the world costs to draw, and warns of what is over our renderer's budgets.
    pub perf: bool,
    /// Checks the paths in every world, script and NPC file of the data root.
    pub asset_refs: bool,
    /// Reports ceilings too low to jump under.
    pub headroom_all: bool,
    /// Searches longer for routes to exits and keys, which is too slow to follow edits.
    pub thorough: bool,
    pub budgets: Budgets,
}
