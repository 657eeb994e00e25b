#pragma once

#include <functional>
#include <optional>

#include "model/network/network.hpp"

namespace taemu {

/// What the declared ranges alone tell about an expression. It errs on the safe side.
struct Estimate {
  Range range;
  bool may_fail = false;
};

/// A missing expression is 1 and cannot fail.
Estimate estimate(const Network& network, ExprId expression);

/// The same, where more is known of some parts: `known` may give a narrower range for any of them.
using Known = std::function<std::optional<Range>(ExprId)>;
Estimate estimate(const Network& network, ExprId expression, const Known& known);

/// What a store of `operand` puts in a cell that held `old`, before its range is checked.
Range stored_by(const Assign& store, Range old, Range operand);

/// True unless every index is certainly in range.
bool may_fail(const Network& network, const Place& place);

}  // namespace taemu
