#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <tuple>
#include <vector>

namespace hcpa {

// Virtual time, and what is due in it. Events at one time keep their order.
class Agenda {
 public:
  double now() const { return now_; }
  double last_event_time() const { return last_event_time_; }
  bool empty() const { return events_.empty(); }

  void at(double time, std::function<void()> action) {
    events_.push_back({time, ++events_made_, std::move(action)});
    std::push_heap(events_.begin(), events_.end());
  }
  void after(double seconds, std::function<void()> action) {
    at(now_ + seconds, std::move(action));
  }

  void run_until(double time) {
    while (!events_.empty() && events_.front().time <= time) {
      std::pop_heap(events_.begin(), events_.end());
      const Event event = std::move(events_.back());
      events_.pop_back();
      last_event_time_ = now_ = event.time;
      event.action();
    }
    now_ = time;
  }

 private:
  struct Event {
    double time;
    int64_t order;
    std::function<void()> action;
    bool operator<(const Event& other) const {
      return std::tie(time, order) > std::tie(other.time, other.order);
    }
  };

  std::vector<Event> events_;  // A heap, from which an event can be moved.
  int64_t events_made_ = 0;
  double now_ = 0;
  double last_event_time_ = 0;
};

}  // namespace hcpa
