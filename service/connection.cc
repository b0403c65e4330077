#include "service/connection.h"

#include <grpcpp/grpcpp.h>

#include "proto/hcpa/v1/coordinator.grpc.pb.h"
#include "service/grpc_settings.h"
#include "service/tls_diagnosis.h"

namespace hcpa {
namespace {

constexpr auto patience = std::chrono::seconds(3);

void check(const grpc::Status& status, const Address& address) {
  const std::string& message = status.error_message();
  switch (status.error_code()) {
    case grpc::OK:
      return;
    case grpc::INVALID_ARGUMENT:
      throw InputError("{}", message);
    case grpc::UNAUTHENTICATED:
      throw Refused("{}", message);
    case grpc::ABORTED:
    case grpc::RESOURCE_EXHAUSTED:
      throw Error("{}", message);
    case grpc::UNIMPLEMENTED:
      throw Unimplemented("{} is not an hcpa coordinator, or is an older one", address.text());
    default:
      throw Unreachable("lost the coordinator at {} ({})", address.text(), message);
  }
}

// Protobuf cannot carry a string that is not UTF-8, and that would look like a lost connection.
const std::string& checked_id(const std::string& id) {
  if (std::all_of(id.begin(), id.end(),
                  [](char letter) { return static_cast<unsigned char>(letter) >= ' '; }) &&
      google::protobuf::internal::IsStructurallyValidUTF8(id))
    return id;
  throw InputError("an id is printable text in UTF-8; hcpactl jobs lists them");
}

struct Context : grpc::ClientContext {
  explicit Context(const std::string& token) {
    if (!token.empty()) AddMetadata("authorization", "Bearer " + token);
  }
};

template <class In, class Out>
class GrpcCall : public Call<In, Out> {
 public:
  template <class Open>
  GrpcCall(Address address, const std::string& token, Open open)
      : address_(std::move(address)), context_(token), stream_(open(&context_)) {}

  bool read(In& message) override { return stream_->Read(&message); }
  bool write(const Out& message) override { return stream_->Write(message); }
  void cancel() override { context_.TryCancel(); }
  void finish() override { check(stream_->Finish(), address_); }

 private:
  Address address_;
  Context context_;
  std::unique_ptr<grpc::ClientReaderWriter<Out, In>> stream_;
};

class GrpcConnection : public Connection {
  using Stub = v1::Coordinator::Stub;

 public:
  GrpcConnection(Address address, std::string token, const std::shared_ptr<grpc::Channel>& channel)
      : address_(std::move(address)), token_(std::move(token)), stub_(channel) {}

  v1::MatrixInfo put_matrix(const Source<v1::MatrixChunk>& chunks) override {
    Context context(token_);
    v1::MatrixInfo info;
    const auto writer = stub_.PutMatrix(&context, &info);
    v1::MatrixChunk chunk;
    while (chunks(chunk) && writer->Write(chunk)) {
    }
    writer->WritesDone();
    check(writer->Finish(), address_);
    return info;
  }

  void watch(const std::string& job, const Sink<v1::JobStatus>& sink) override {
    v1::WatchRequest request;
    request.set_id(checked_id(job));
    drain(&Stub::Watch, request, sink);
  }
  void fetch(const std::string& job, const Sink<v1::MatrixChunk>& sink) override {
    drain(&Stub::Fetch, named(job), sink);
  }
  v1::JobStatus submit(const v1::JobRequest& request) override {
    return ask(&Stub::Submit, request);
  }
  v1::JobStatus cancel(const std::string& job) override { return ask(&Stub::Cancel, named(job)); }
  void release(const std::string& job) override { ask(&Stub::Release, named(job)); }
  void remove(const std::string& id) override { ask(&Stub::Remove, named(id)); }
  v1::ResultsDocument list() override { return ask(&Stub::List, v1::Nothing()); }
  v1::WorkerList list_workers() override { return ask(&Stub::ListWorkers, v1::Nothing()); }
  void time_copies() override { ask(&Stub::TimeCopies, v1::Nothing()); }
  v1::ResultsDocument measure(const v1::MeasureRequest& request) override {
    return ask(&Stub::Measure, request);
  }

  std::unique_ptr<ControlCall> open_control() override {
    return std::make_unique<GrpcCall<v1::CoordinatorMessage, v1::WorkerMessage>>(
        address_, token_, [&](grpc::ClientContext* context) { return stub_.Control(context); });
  }
  std::unique_ptr<DataCall> open_data() override {
    return std::make_unique<GrpcCall<v1::BlockChunk, v1::ResultChunk>>(
        address_, token_, [&](grpc::ClientContext* context) { return stub_.Data(context); });
  }

 private:
  static v1::Id named(const std::string& id) {
    v1::Id message;
    message.set_id(checked_id(id));
    return message;
  }

  template <class Request, class Answer>
  Answer ask(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Answer*),
             const Request& request) {
    Context context(token_);
    Answer answer;
    check((stub_.*method)(&context, request, &answer), address_);
    return answer;
  }

  template <class Method, class Request, class Message>
  void drain(Method method, const Request& request, const Sink<Message>& sink) {
    Context context(token_);
    const auto reader = (stub_.*method)(&context, request);
    for (Message message; reader->Read(&message);) {
      if (!sink(message)) return context.TryCancel();
    }
    check(reader->Finish(), address_);
  }

  Address address_;
  std::string token_;
  Stub stub_;
};

}  // namespace

std::unique_ptr<Connection> connect_to(const Address& coordinator, const Credentials& credentials) {
  // gRPC would shut down with each last channel, and that hangs if it ever lacked memory for a
  // thread.
  [[maybe_unused]] static const bool stays_up = (grpc_init(), true);
  grpc::ChannelArguments arguments;
  for (const auto& [name, value] : common_arguments) arguments.SetInt(name, value);
  for (const auto& [name, value] : client_arguments) arguments.SetInt(name, value);
  const auto channel = grpc::CreateCustomChannel(
      "dns:///" + coordinator.text(),
      credentials.authority.empty()
          ? grpc::InsecureChannelCredentials()
          : grpc::SslCredentials({credentials.authority, credentials.key, credentials.certificate}),
      arguments);
  const auto deadline = std::chrono::system_clock::now() + patience;
  for (auto state = channel->GetState(true); state != GRPC_CHANNEL_READY;
       state = channel->GetState(true)) {
    if (state == GRPC_CHANNEL_TRANSIENT_FAILURE) {
      if (const std::string fault = diagnose_tls(coordinator, credentials); !fault.empty())
        throw Refused("{}", fault);
    }
    if (state == GRPC_CHANNEL_TRANSIENT_FAILURE || !channel->WaitForStateChange(state, deadline)) {
      throw Unreachable(
          "no coordinator answers at {}; check the address, and that hcpa-coordinator runs there",
          coordinator.text());
    }
  }
  return std::make_unique<GrpcConnection>(coordinator, credentials.token, channel);
}

}  // namespace hcpa
