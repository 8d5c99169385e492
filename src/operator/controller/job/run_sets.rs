//! The elements whose runs are in each [`RunState`], so that nothing need go through them all.

use std::{ops::Deref, sync::LazyLock};

use super::run::RunState;
use crate::model::elements::{Element, ElementSet};

/// Most jobs wait, and until one has had a run it holds no sets.
#[derive(Default)]
pub struct RunSets(Option<Box<ByState>>);

#[derive(Default)]
pub struct ByState {
    pub active: ElementSet,
    pub forming: ElementSet,
    pub placed: ElementSet,
    pub running: ElementSet,
    pub suspended: ElementSet,
    pub troubled: ElementSet,
}

impl RunSets {
    /// Returns whether the element has started or stopped running.
    pub fn file(&mut self, element: Element, state: RunState) -> bool {
        let was_running = self.running.contains(element);
        let ByState { active, forming, placed, running, suspended, troubled } = &mut **self.0.get_or_insert_default();
        let sets = [
            (active, state.active),
            (forming, state.forming),
            (placed, state.placed),
            (running, state.running),
            (suspended, state.suspended),
            (troubled, state.troubled),
        ];
        for (set, belongs) in sets {
            if belongs { set.insert(element) } else { set.remove(element) }
        }
        was_running != state.running
    }
}

impl Deref for RunSets {
    type Target = ByState;

    fn deref(&self) -> &ByState {
        static EMPTY: LazyLock<ByState> = LazyLock::new(ByState::default);
        self.0.as_deref().unwrap_or(&EMPTY)
    }
}
