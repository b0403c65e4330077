#include "coordinator/roster.h"

#include <gtest/gtest.h>

#include <thread>

#include "service/wire.h"

namespace hcpa {
namespace {

SessionPtr admit(Roster& roster, const std::string& name, uint64_t instance) {
  v1::Hello hello;
  hello.set_protocol(protocol_version);
  hello.set_efficient_edge(64);
  hello.set_instance(instance);
  hello.mutable_info()->set_name(name);
  hello.mutable_info()->set_flops_per_second(1e9);
  hello.mutable_info()->set_cache_bytes(1 << 30);
  return roster.admit(hello, true).first;
}

TEST(Roster, AWorkerJoinsWhileAnotherMeasuresItself) {
  Roster roster(0);
  const SessionPtr busy = admit(roster, "busy", 1);
  roster.mark_ready(busy);
  const std::scoped_lock measuring(busy->conversation);
  const SessionPtr late = admit(roster, "late", 2);
  const std::jthread answering([&] {
    while (const auto message = late->outbox.pop()) {
      if (message->probe().last()) late->answers.push({});
    }
  });
  std::jthread([&] { roster.measure_link(late, true); }).join();
  late->close();
  EXPECT_GT(late->spec.link, 1);
  EXPECT_EQ(busy->outbox.size(), 0);
}

TEST(Roster, OnlyAWorkerWhoseHeartbeatsStopIsCutOff) {
  Roster roster(0);
  const SessionPtr alive = admit(roster, "alive", 1);
  const SessionPtr frozen = admit(roster, "frozen", 2);
  frozen->await_heartbeat();
  const SessionPtr unread = admit(roster, "unread", 3);
  unread->await_heartbeat();
  unread->heard_from(1);
  for (int second = 0; second < 10; ++second) {
    alive->await_heartbeat();
    roster.cut_off_the_silent();
  }
  EXPECT_FALSE(alive->when_cut_off().stop_requested());
  EXPECT_FALSE(unread->when_cut_off().stop_requested());
  EXPECT_TRUE(frozen->when_cut_off().stop_requested());
}

}  // namespace
}  // namespace hcpa
