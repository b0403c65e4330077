#pragma once

#include <grpc/grpc.h>

#include <utility>

namespace hcpa {

// gRPC would shut down with each last channel or server, and that hangs if it ever lacked memory
// for a thread.
inline void keep_grpc_running() { [[maybe_unused]] static const bool once = (grpc_init(), true); }

// How long a ping may go unanswered. With the first, a frozen peer or a cut link is noticed within
// about four seconds. It is only for a connection that carries little: behind bulk data in the
// buffers of a slow link or a forwarder, a ping takes minutes.
inline constexpr const char* ping_timeout = "grpc.keepalive_timeout_ms";
inline constexpr int quick_ping_ms = 3000;
inline constexpr int patient_ping_ms = 180'000;

// Channel arguments for both ends.
inline constexpr std::pair<const char*, int> common_arguments[] = {
    {"grpc.keepalive_time_ms", 1000},
    {"grpc.keepalive_permit_without_calls", 1},
    {"grpc.http2.max_pings_without_data", 0},
    // A results document with a long timeline is larger than the default of 4 MiB.
    {"grpc.max_receive_message_length", 32 << 20},
};

inline constexpr std::pair<const char*, int> server_arguments[] = {
    // The coordinator watches its workers by their heartbeats.
    {ping_timeout, patient_ping_ms},
    {"grpc.http2.min_ping_interval_without_data_ms", 500},
    {"grpc.http2.max_ping_strikes", 0},
    // Otherwise a second coordinator would silently share the port.
    {"grpc.so_reuseport", 0},
};

inline constexpr std::pair<const char*, int> client_arguments[] = {
    // A connection of its own for each channel.
    {"grpc.use_local_subchannel_pool", 1},
    {"grpc.enable_http_proxy", 0},
    {"grpc.initial_reconnect_backoff_ms", 100},
    {"grpc.max_reconnect_backoff_ms", 500},
};

}  // namespace hcpa
