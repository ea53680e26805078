#pragma once

#include "rulenav/mapping/loop_check.h"
