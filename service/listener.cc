#include "service/listener.h"

#include "service/descriptors.h"
#include "service/log.h"

namespace hcpa {
namespace {

constexpr int descriptors_to_listen = 16;
constexpr int most_failed_tries = 20;

}  // namespace

Listener::Listener(const Address& listen, Credentials credentials, ClientApi& clients,
                   WorkerHandlers workers)
    : credentials_(std::move(credentials)),
      clients_(clients),
      workers_(std::move(workers)),
      server_(std::in_place, listen, credentials_, clients_, workers_),
      address_(server_->address()) {}

bool Listener::keep_listening() {
  if (server_ && !server_->is_deaf()) return true;
  if (server_) {
    log_warning(
        "connections are no longer accepted, as happens after running out of file "
        "descriptors; all are closed, to listen anew");
    server_.reset();
  }
  if (!can_open_descriptors(descriptors_to_listen)) {
    if (++failed_tries_ < most_failed_tries) return false;
    throw Error("there are too few file descriptors to listen; raise the limit with ulimit -n");
  }
  failed_tries_ = 0;
  server_.emplace(address_, credentials_, clients_, workers_);
  return true;
}

}  // namespace hcpa
