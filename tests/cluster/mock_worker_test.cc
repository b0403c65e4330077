// A worker played by the test, which says what no real one would.
#include "service/connection.h"
#include "service/wire.h"
#include "tests/cluster/site.h"
#include "tests/support/reference.h"

namespace hcpa {
namespace {

using testing::HasSubstr;

class MockWorker : public Site {
 protected:
  void say_hello(int protocol) {
    connection = connect_to(parse_address(address));
    control = connection->open_control();
    v1::WorkerMessage message;
    v1::Hello& hello = *message.mutable_hello();
    hello.set_protocol(protocol);
    hello.set_efficient_edge(64);
    hello.mutable_info()->set_name("mock");
    hello.mutable_info()->set_flops_per_second(1e9);
    hello.mutable_info()->set_cache_bytes(1 << 30);
    control->write(message);
  }

  // Joins, and returns a chunk of zeros that covers its first lease.
  v1::ResultChunk join_and_take_a_lease() {
    say_hello(protocol_version);
    v1::CoordinatorMessage message;
    control->read(message);
    v1::ResultChunk chunk;
    chunk.set_session(message.welcome().session());
    data = connection->open_data();
    data->write(chunk);
    v1::WorkerMessage ready;
    ready.mutable_ready();
    control->write(ready);
    control->read(message);
    const v1::Lease& lease = message.lease();
    chunk.mutable_report()->set_lease(lease.id());
    *chunk.mutable_piece() = lease.tile();
    floats_for(chunk.mutable_data(), lease.tile().rows(), lease.tile().columns());
    return chunk;
  }

  std::unique_ptr<Connection> connection;
  std::unique_ptr<ControlCall> control;
  std::unique_ptr<DataCall> data;
};

TEST_F(MockWorker, AWrongTileFailsTheJobAndNamesItsWorker) {
  ChildProcess client(at_site({"submit", "--random=20", "-o", c()}));
  const v1::ResultChunk zeros = join_and_take_a_lease();
  data->write(zeros);
  const Finished failed = finish(client);
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.errors, HasSubstr("worker mock returned a wrong 20x20 tile"));
  EXPECT_THAT(failed.output, testing::Not(HasSubstr("\"seconds\"")));
  EXPECT_TRUE(folder.names().empty());
}

TEST_F(MockWorker, AChunkOutsideItsTileDropsTheWorkerAndTheJobGoesOn) {
  ChildProcess client(at_site({"submit", "--random=20"}));
  v1::ResultChunk chunk = join_and_take_a_lease();
  chunk.mutable_piece()->set_row(1);
  data->write(chunk);
  ASSERT_TRUE(eventually([&] { return worker_count() == 0; }));
  start_worker("real", {});
  EXPECT_TRUE(finish(client).results().jobs.at(0).verified);
}

TEST_F(MockWorker, AnotherProtocolVersionIsToldSo) {
  say_hello(protocol_version + 1);
  v1::CoordinatorMessage message;
  EXPECT_FALSE(control->read(message));
  EXPECT_THAT(input_error_of([&] { control->finish(); }), HasSubstr("speaks protocol 2"));
}

}  // namespace
}  // namespace hcpa
