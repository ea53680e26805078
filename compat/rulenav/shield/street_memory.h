#pragma once

#include "rulenav/mapping/street_memory.h"
