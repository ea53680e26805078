// Alone in its file, so that ccache serves all others to any checkout.

#include "rulenav/core/build_paths.h"

namespace rulenav {

const char* const kCheckoutFolder = RULENAV_CHECKOUT;
const char* const kToolFolder = RULENAV_TOOLS;

}  // namespace rulenav
