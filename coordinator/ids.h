#pragma once

#include <algorithm>
#include <cctype>
#include <map>

#include "common/error.h"

namespace hcpa {

// Such an id is safe in a file's name.
inline bool is_a_plain_id(const std::string& id) {
  return !id.empty() && id.size() <= 64 && std::ranges::all_of(id, [](unsigned char letter) {
    return (letter < 128 && std::isalnum(letter)) || letter == '-' || letter == '_';
  });
}

// The id that begins with `prefix`, or else `prefix` itself. Throws an InputError if several do.
// Only ids that hcpa made up are completed: a client's own "run-1" must never mean "run-10".
template <class Value>
std::string complete_id(const std::string& prefix, const std::map<std::string, Value>& known) {
  constexpr size_t shortest_prefix = 6;
  constexpr size_t shortest_made_up = 14;
  if (prefix.size() < shortest_prefix || known.contains(prefix)) return prefix;
  const std::string* found = nullptr;
  for (auto each = known.lower_bound(prefix);
       each != known.end() && each->first.starts_with(prefix); ++each) {
    const std::string& id = each->first;
    if (!(id.starts_with("j-") || id.starts_with("m-")) || id.size() < shortest_made_up ||
        id.find_first_not_of("0123456789abcdef", 2) != std::string::npos)
      continue;
    if (found != nullptr)
      throw InputError("'{}' could mean {} or {}; give more of it", prefix, *found, id);
    found = &id;
  }
  return found != nullptr ? *found : prefix;
}

}  // namespace hcpa
