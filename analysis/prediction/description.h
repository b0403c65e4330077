// A cluster, real or imagined, as `hcpactl workers --json` prints it and `predict` reads it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/tile_speed.h"

namespace hcpa {

struct DescribedWorker {
  std::string name;
  double flops_per_second = 0;
  std::optional<double> link;  // Empty on the coordinator's host.
  bool shares_link = true;     // False for a link that a flag emulates on that host.
  bool shares_cores = false;   // It has a link, and yet runs on that host.
  int threads = 0;             // The cores that it keeps busy.
  std::optional<double> copy_rate;
  double latency_seconds = 0;
  bool is_gpu = false;
  std::optional<double> pcie;
  int64_t cache_bytes = int64_t{2} << 30;
  int64_t efficient_edge = 384;
  TileSpeed tile_speed;
  std::optional<double> price;
  // These only tell a reader what was measured.
  std::string machine;
  std::string model;
  std::string kernel;
  bool emulated = false;
};

struct ClusterDescription {
  std::optional<double> link;
  std::optional<double> copy_rate;
  std::vector<DescribedWorker> workers;
  std::vector<std::string> assumptions;  // As sentences.
  std::optional<int> cores;
};

// Throws an InputError that names the place and the valid choices.
ClusterDescription parse_description(const std::string& text, const std::string& name);
std::string description_to_json(const ClusterDescription& cluster);

}  // namespace hcpa
