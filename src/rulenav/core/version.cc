#include "rulenav/core/version.h"

namespace rulenav {

std::string_view program_version() { return RULENAV_VERSION; }

}  // namespace rulenav
