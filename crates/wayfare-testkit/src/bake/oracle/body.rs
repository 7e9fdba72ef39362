//! Defines the strict and the lenient body.

use wayfare::BakeSettings;

/// An agent's measures with a margin. Lengths are metres.
#[derive(Clone, Copy)]
pub struct Body {
    pub radius: f32,
    pub height: f32,
    pub climb: f32,
    pub gap: f32,
    /// How far across a hole may be, if the body is to walk over it. A strict body walks over none.
    pub hole: f32,
    /// The least upward part of the unit normal of ground that is within the slope limit.
    pub least_normal_y: f32,
    /// Whether doubtful cases go against the body.
    pub is_strict: bool,
}

impl Body {
    pub fn strict(agent: &BakeSettings) -> Self {
        Self::with_margin(agent, 1.0, agent.gap - 0.02)
    }

    pub fn lenient(agent: &BakeSettings) -> Self {
        Self::with_margin(agent, -1.0, agent.gap + 0.05)
    }

    fn with_margin(agent: &BakeSettings, sign: f32, gap: f32) -> Self {
        Self {
            radius: agent.radius + 0.05 * sign,
            height: agent.height + 0.1 * sign,
            climb: agent.climb - 0.05 * sign,
            gap,
            hole: if sign > 0.0 { 0.0 } else { (4.0 * agent.gap).min(agent.radius / 2.0) },
            least_normal_y: libm::cosf((agent.slope - 3.0 * sign).to_radians()),
            is_strict: sign > 0.0,
        }
    }
}
