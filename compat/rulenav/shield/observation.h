#pragma once

#include "rulenav/mapping/observation.h"
