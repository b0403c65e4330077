#pragma once

#include <map>
#include <string>

namespace hcpa {

// A number for each memory level: "l1", "shared", "l2", "l3", "dram".
using ByLevel = std::map<std::string, double>;

}  // namespace hcpa
