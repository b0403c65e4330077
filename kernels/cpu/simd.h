// Loads and stores for a Tile's vector type, at any alignment.
#pragma once

#include <cstring>

namespace hcpa {

template <class Tile>
typename Tile::Vector load(const float* from) {
  typename Tile::Vector value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class Tile>
void store(float* to, typename Tile::Vector value) {
  std::memcpy(to, &value, sizeof value);
}

}  // namespace hcpa
