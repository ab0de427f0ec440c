//! The joints that all creatures share.

use Joint::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Joint {
    Hips,
    Chest,
    Head,
    Jaw,
    Tail,
    TailTip,
    Arm,
    RightArm,
    Forearm,
    RightForearm,
    Thigh,
    RightThigh,
    Shin,
    RightShin,
    Hand,
    RightHand,
    Foot,
    RightFoot,
}

impl From<Joint> for usize {
    fn from(joint: Joint) -> Self {
        joint as Self
    }
}

impl Joint {
    pub const ALL: [Self; 18] = [
        Hips,
        Chest,
        Head,
        Jaw,
        Tail,
        TailTip,
        Arm,
        RightArm,
        Forearm,
        RightForearm,
        Thigh,
        RightThigh,
        Shin,
        RightShin,
        Hand,
        RightHand,
        Foot,
        RightFoot,
    ];

    pub fn parent(self) -> Option<Self> {
        match self {
            Hips => None,
            Chest | Tail | Thigh | RightThigh => Some(Hips),
            Head | Arm | RightArm => Some(Chest),
            Jaw => Some(Head),
            TailTip => Some(Tail),
            Forearm => Some(Arm),
            RightForearm => Some(RightArm),
            Shin => Some(Thigh),
            RightShin => Some(RightThigh),
            Hand => Some(Forearm),
            RightHand => Some(RightForearm),
            Foot => Some(Shin),
            RightFoot => Some(RightShin),
        }
    }

    /// The same joint on the other side of the body.
    pub fn opposite(self) -> Self {
        match self {
            Hips | Chest | Head | Jaw | Tail | TailTip => self,
            Arm => RightArm,
            RightArm => Arm,
            Forearm => RightForearm,
            RightForearm => Forearm,
            Thigh => RightThigh,
            RightThigh => Thigh,
            Shin => RightShin,
            RightShin => Shin,
            Hand => RightHand,
            RightHand => Hand,
            Foot => RightFoot,
            RightFoot => Foot,
        }
    }
}
