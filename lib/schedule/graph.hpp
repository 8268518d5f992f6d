// The oneTBB flow graph that carries a run:
//
//     clock ─→ dispatcher ─→ devices
//                ↑  ↑  │        │
//                │  └──│────────┘
//                │     ↓
//                │  sequencer ─→ reducer
//                └─────────────────┘
#pragma once

#include <vector>

#include "schedule/engine.hpp"
#include "schedule/monitor.hpp"
#include "schedule/reducer.hpp"

namespace bitdose::schedule {

/// Feeds the reducer until its run is over, in the caller's arena, and returns the devices' shares.
/// Throws what ended the run early. Either way, no device is still at work.
std::vector<Share> run_graph(Engine& engine, Prepared& prepared, Reducer& reducer, Monitor& monitor);

}  // namespace bitdose::schedule
