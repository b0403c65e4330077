#pragma once

#include <vector>

#include "scheduler/agenda.h"

namespace hcpa {

// A simulated link that transfers share as TCP would: equally, except that one that is held back
// elsewhere leaves its part to the others.
class SharedPipe {
 public:
  SharedPipe(Agenda& agenda, double bytes_per_second) : agenda_(agenda), rate_(bytes_per_second) {}

  void carry(double bytes, double at_most_per_second, std::function<void()> then);

 private:
  struct Flow {
    double bytes_left = 0;
    double most_rate = 0;
    std::function<void()> then;
    double rate = 0;
  };

  void catch_up();
  void divide();

  Agenda& agenda_;
  double rate_;
  std::vector<Flow> flows_;  // The slowest first.
  size_t first_to_end_ = 0;
  double caught_up_at_ = 0;
  int64_t division_ = 0;
};

}  // namespace hcpa
