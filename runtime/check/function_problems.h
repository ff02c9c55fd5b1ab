// Test problems for an operator whose manifest describes its functions. The inputs are seeded
// noise, and the reference is the generator's algorithm, compiled with no schedule.
#pragma once

#include "runtime/check/problem.h"
#include "sylvite/sdk/catalog.hpp"

namespace sylvite::checker {

ProblemFactory function_problems(const sdk::Operator& described);

}  // namespace sylvite::checker
