#pragma once

namespace hcpa {

const char* version();

}  // namespace hcpa
