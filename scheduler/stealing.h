#pragma once

#include "scheduler/state.h"

namespace hcpa::scheduling {

struct Theft {
  enum class Kind {
    queued,  // The tile is at `place` in the victim's queue.
    leased,  // The victim has not begun lease `place`, which must be revoked.
    twice,   // The victim is at work on lease `place`, and the thief races it.
  };

  Seat* victim = nullptr;
  Kind kind = Kind::queued;
  int64_t place = 0;
  Rect piece;               // What the thief takes,
  std::vector<Rect> rests;  // and what is left of that tile.
};

// Looks at the back of the worker that will finish last, for work that the thief would finish
// sooner, counting the bands that it lacks. Under a static schedule only the absent are robbed.
std::optional<Theft> find_theft(Seat& thief, double now);

}  // namespace hcpa::scheduling
