#pragma once

#include <functional>
#include <optional>

#include "model/network/network.hpp"

namespace taemu {

/// A conservative interval analysis of an expression, from the declared ranges alone.
struct Estimate {
  Range range;
  bool may_fail = false;
};

/// Estimates an expression's range and whether it may fail. A missing expression is 1 and cannot fail.
Estimate estimate(const Network& network, ExprId expression);

/// A callback for `estimate` that may give a narrower range for any subexpression.
using Known = std::function<std::optional<Range>(ExprId)>;
Estimate estimate(const Network& network, ExprId expression, const Known& known);

/// True if the expression has a quantifier. Only its evaluation shows whether that passes the limit on steps.
bool has_quantifier(const Network& network, ExprId expression);

/// The range of an operator's results. It is `all_32_bits` if one of them may wrap.
Range results_of(BinaryOp op, Range left, Range right);

/// True unless every index of the place is certainly in range and cannot fail.
bool may_fail(const Network& network, const Place& place);

}  // namespace taemu
