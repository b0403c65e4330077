#pragma once

#include <memory>

#include "service/api.h"
#include "service/credentials.h"

namespace hcpa {

using ControlStream = Stream<v1::WorkerMessage, v1::CoordinatorMessage>;
using DataStream = Stream<v1::ResultChunk, v1::BlockChunk>;

// Each runs on a thread of its own for as long as its stream lasts.
struct WorkerHandlers {
  std::function<void(ControlStream&, bool remote)> control;
  std::function<void(DataStream&)> data;
};

// Serves coordinator.proto, with gRPC's health and reflection services, until it is destroyed.
class Server {
 public:
  Server(const Address& listen, const Credentials& credentials, ClientApi& clients,
         WorkerHandlers workers);
  ~Server();

  // With the port that was picked, if 0 was asked for.
  const Address& address() const { return address_; }
  // Once gRPC has lacked a descriptor for a connection, it never accepts another. Only a new
  // server will. This takes a second if it is so.
  bool is_deaf() const;

 private:
  struct Parts;
  Address address_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace hcpa
