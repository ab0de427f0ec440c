//! The way through a level, as a text file of one leg a line. `routes/README.md` describes it.

use std::str::FromStr;

use glam::DVec3;

/// Where the feet should be.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    point: DVec3,
    has_height: bool,
}

impl Place {
    pub fn at(point: DVec3) -> Self {
        Self { point, has_height: true }
    }

    pub fn offset_from(&self, feet: DVec3) -> DVec3 {
        if self.has_height { self.point - feet } else { (self.point - feet).with_z(0.0) }
    }
}

#[derive(Clone, Debug)]
pub enum Action {
    Go(Place),
    Jump(Place),
    Crawl(Place),
    Find(DVec3),
    Ride(Place),
    Await(DVec3),
    Use(DVec3),
    Take(String),
    Shoot(DVec3),
    Clear(f64),
    Wait(f64),
}

#[derive(Clone, Debug)]
pub struct Leg {
    pub action: Action,
    /// Its line's number and text.
    pub label: String,
}

impl FromStr for Action {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (verb, rest) = text.split_once(' ').ok_or("a leg is a verb and its values")?;
        if verb == "take" {
            return Ok(Self::Take(rest.trim().to_owned()));
        }
        let numbers: Result<Vec<f64>, _> = rest.split_whitespace().map(str::parse).collect();
        let numbers = numbers.map_err(|_| "a value is not a number")?;
        let place = match numbers[..] {
            [range] if verb == "clear" => return Ok(Self::Clear(range)),
            [seconds] if verb == "wait" => return Ok(Self::Wait(seconds)),
            [x, y] => Place { point: DVec3::new(x, y, 0.0), has_height: false },
            [x, y, z] => Place::at(DVec3::new(x, y, z)),
            _ => return Err("a place is two or three numbers"),
        };
        match (verb, place.has_height) {
            ("go", _) => Ok(Self::Go(place)),
            ("jump", _) => Ok(Self::Jump(place)),
            ("crawl", _) => Ok(Self::Crawl(place)),
            ("shoot", true) => Ok(Self::Shoot(place.point)),
            ("ride", _) => Ok(Self::Ride(place)),
            ("find", true) => Ok(Self::Find(place.point)),
            ("await", true) => Ok(Self::Await(place.point)),
            ("use", true) => Ok(Self::Use(place.point)),
            _ => Err("the verb is unknown, or needs a height"),
        }
    }
}

pub fn parse(text: &str) -> Vec<Leg> {
    let lines = (1..).zip(text.lines().map(|line| line.split('#').next().unwrap_or_default().trim()));
    let leg = |(number, line): (u32, &str)| {
        let label = format!("line {number}, `{line}`");
        Leg { action: line.parse().unwrap_or_else(|cause| panic!("the route's {label}: {cause}")), label }
    };
    lines.filter(|(_, line)| !line.is_empty()).map(leg).collect()
}
