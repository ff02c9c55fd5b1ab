// The whole C++ API.
#pragma once

#include "sylvite/core.hpp"
#include "sylvite/jpeg.hpp"
