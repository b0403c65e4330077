#include "common/version.h"

namespace hcpa {

const char* version() { return HCPA_VERSION; }

}  // namespace hcpa
