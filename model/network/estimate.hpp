#pragma once

#include "model/network/network.hpp"

namespace taemu {

/// What the declared ranges alone tell about an expression. It errs on the safe side.
struct Estimate {
  Range range;
  bool may_fail = false;
};

/// A missing expression is 1 and cannot fail.
Estimate estimate(const Network& network, ExprId expression);

/// True unless every index is certainly in range.
bool may_fail(const Network& network, const Place& place);

}  // namespace taemu
