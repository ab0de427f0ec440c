//! The levels that a new game leads through.

use crate::{
    assets::Assets,
    camera::Pose,
    script::{Definition, DefinitionKind},
    world::WorldSource,
};

#[derive(Clone, Debug, PartialEq)]
pub struct CampaignLevel {
    pub mission: String,
    pub source: WorldSource,
    /// The title screen's camera.
    pub vista: Option<Pose>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Campaign {
    /// In their order. There is at least one.
    pub levels: Vec<CampaignLevel>,
}

impl Campaign {
    /// That of the data root, or else the bundled one. Missions whose world is missing are left out.
    pub fn of(assets: &Assets) -> Option<Self> {
        let scripts = assets.scripts();
        let is_start = |found: &&Definition| matches!(found.kind, DefinitionKind::Game | DefinitionKind::Campaign);
        let mut starts: Vec<&Definition> = scripts.all().filter(is_start).collect();
        starts.sort_by_key(|start| {
            (scripts.file_of(&start.name).map(|file| file.is_bundled), start.kind != DefinitionKind::Game)
        });
        starts.into_iter().find_map(|start| Self::from_definition(assets, start))
    }

    /// A game begins at its `start_sector`, and goes on through the campaign that has that sector.
    fn from_definition(assets: &Assets, start: &Definition) -> Option<Self> {
        let scripts = assets.scripts();
        let sectors = match start.stat_list("start_sector").next() {
            None => start.stat_list("sectors").collect(),
            Some(first) => {
                let campaigns = scripts.all().filter(|found| found.kind == DefinitionKind::Campaign);
                let mut onward = campaigns
                    .map(|campaign| Vec::from_iter(campaign.stat_list("sectors").skip_while(|name| *name != first)));
                onward.find(|sectors| !sectors.is_empty()).unwrap_or(vec![first])
            }
        };
        let missions =
            sectors.into_iter().filter_map(|name| scripts.get(name)).flat_map(|one| one.stat_list("missions"));
        let levels = missions.filter_map(|name| CampaignLevel::of(assets, scripts.get(name)?));
        Some(Self { levels: levels.collect() }).filter(|campaign| !campaign.levels.is_empty())
    }
}

impl CampaignLevel {
    fn of(assets: &Assets, mission: &Definition) -> Option<Self> {
        let vista = mission.stat("vista").and_then(|camera| {
            let pose = camera.text().unwrap_or_default().parse();
            pose.inspect_err(|cause| log::warn!("{}: its `vista` is not used: {cause}", mission.file.display())).ok()
        });
        let source = WorldSource::in_root(mission.stat("world")?.text()?, assets.root())?;
        Some(Self { mission: mission.name.clone(), source, vista })
    }
}
