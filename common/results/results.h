// The results document: all that analysis ever sees. docs/results.md describes each field.
// Units are seconds, bytes, FLOP/s and bytes/s. What was not measured is empty.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/shape.h"

namespace hcpa {

// A number for each memory level: "l1", "shared", "l2", "l3", "dram".
using ByLevel = std::map<std::string, double>;

struct DeviceRecord {
  std::string name;  // "cpu", "0" or "0:sms=56".
  std::string model;
  std::optional<int64_t> cores;
  std::optional<int64_t> sms;
  std::optional<double> memory_bytes;
  ByLevel cache_bytes;
  bool emulated = false;
};

struct Machine {
  std::string name;
  std::vector<DeviceRecord> devices;
  std::map<std::string, std::string> software;
};

// Where a number was taken. Only numbers from the same place share a roofline.
struct Place {
  std::string machine;
  std::string device;
  std::optional<int64_t> threads;  // Only on a CPU.

  bool operator==(const Place&) const = default;
};

struct Ceiling {
  Place place;
  std::string name;
  double value = 0;
  std::string source = "measured";
  bool emulated = false;
};

struct Measurement {
  Place place;
  std::string op = "gemm";
  std::string kernel;
  Shape shape;                    // What was run.
  std::optional<int64_t> full_m;  // Set when `shape` is a band of a product with this many rows.
  std::optional<double> seconds;  // The median sample; empty if verification failed.
  std::vector<double> samples;
  std::optional<double> spread;
  std::optional<double> seconds_with_transfers;
  double flops = 0;
  ByLevel bytes;
  std::string bytes_source;
  std::string resident_in;  // The cache that holds all the operands from one repeat to the next.
  bool verified = false;
  std::string bound;
  std::optional<double> roof_share;
  std::string peer;
  std::optional<double> peer_ratio;  // The median of paired speed ratios; above 1 is faster.
  std::string source = "measured";
  bool emulated = false;
  std::string error;

  double flops_per_second() const { return seconds ? flops / *seconds : 0; }
  Shape full_shape() const { return {full_m.value_or(shape.m), shape.n, shape.k}; }
};

struct WorkerShare {
  std::string name;
  int64_t tiles = 0;
  int64_t stolen = 0;
  int64_t lost = 0;
  double flops = 0;
  double bytes_in = 0;
  double bytes_out = 0;
  std::optional<double> busy_seconds;
  std::optional<double> solo_flops_per_second;
};

struct JobRecord {
  std::string id;
  std::string state;
  std::string schedule;
  std::string operands;
  Shape shape;
  std::optional<double> seconds;
  std::optional<double> ideal_seconds;
  std::optional<double> verify_seconds;
  std::string source = "measured";
  bool emulated = false;
  bool verified = false;
  std::vector<WorkerShare> workers;
  std::string error;

  double flops_per_second() const { return seconds ? shape.flops() / *seconds : 0; }
};

struct KernelRecord {
  std::string name;
  std::string op = "gemm";
  std::string device;  // "cpu" or "gpu".
  std::string summary;
  bool peer = false;
  bool available = false;
  std::string reason;  // Why it is not available.
};

struct Results {
  std::vector<Machine> machines;
  std::vector<KernelRecord> kernels;
  std::vector<Ceiling> ceilings;
  std::vector<Measurement> measurements;
  std::vector<JobRecord> jobs;
  std::vector<std::string> notes;  // What was left out or deserves caution, as sentences.

  // Adds `other`, keeping one entry for each machine, device, kernel, ceiling and note.
  void merge(const Results& other);

  // The first failed measurement or job, in words; empty if there is none.
  std::string first_failure() const;
};

}  // namespace hcpa
