/* The whole C API. */
#ifndef SYLVITE_SYLVITE_H
#define SYLVITE_SYLVITE_H

#include "sylvite/core.h"
#include "sylvite/jpeg.h"

#endif
