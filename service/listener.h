#pragma once

#include <optional>

#include "service/server.h"

namespace hcpa {

// A server that is replaced when it has gone deaf. That ends its calls, and callers dial again.
class Listener {
 public:
  Listener(const Address& listen, Credentials credentials, ClientApi& clients,
           WorkerHandlers workers);

  const Address& address() const { return address_; }
  // To be called about once a second. Returns whether it listens, and throws an Error once it has
  // long been unable to.
  bool keep_listening();

 private:
  Credentials credentials_;
  ClientApi& clients_;
  WorkerHandlers workers_;
  std::optional<Server> server_;
  Address address_;
  int failed_tries_ = 0;
};

}  // namespace hcpa
