#pragma once

#include "rulenav/inject/injection.h"

namespace rulenav::cli {

/// Says what became of the signs.
void print_injection(const Injection& injection, const InjectOptions& options);

}  // namespace rulenav::cli
